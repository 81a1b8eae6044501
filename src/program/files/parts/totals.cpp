#include <cmath>

#include "files/cells/letters.hpp"
#include "files/cells/missing.hpp"
#include "files/parts/parts.hpp"

namespace clsort {
namespace {

bool is_label_of_totals(std::string_view cell) {
    constexpr std::string_view words =
        " total totals totale totali totales totaux totais totaal totalt subtotal sum sums summe summa suma soma somma "
        "somme som gesamt gesamtsumme gesamtergebnis gesamtbetrag insgesamt zusammen eindtotaal totalsumma ensemble "
        "all "
        "overall alt razem ogółem łącznie celkem spolu skupaj ukupno összesen yhteensä kokku toplam jumlah tổng "
        "σύνολο итого итог всего сумма разом всього общо 合計 合计 総計 总计 總計 計 합계 총계 รวม المجموع الإجمالي "
        "कुल ";
    return std::ranges::any_of(split(fold_case(cell.substr(0, 60)), " :(*="),
                               [&](const std::string& word) { return is_listed(words, word); });
}

std::vector<std::string_view> cells_of(Parts& parts, std::uint64_t row, const Dialect& dialect) {
    const Table& table = parts.holding(row);
    std::vector<std::string_view> cells = cut_record(table.row(row - table.first_row), dialect);
    // Markdown's totals are often bold.
    for (std::string_view& cell : cells) {
        cell = cell.size() > 4 && cell.starts_with("**") ? cell.substr(2, cell.size() - 4) : cell;
    }
    return cells;
}

/// A row that may hold totals.
class LastRow {
public:
    LastRow(Parts& parts, std::uint64_t row, bool is_last) : parts_{parts}, row_{row}, is_last_{is_last} {
        // A list of values may end in "Total: 12".
        const Dialect& dialect = parts.layout.dialect;
        cells_ = cells_of(parts, row, dialect.delimiter == no_delimiter ? dialect.cut_at(blanks) : dialect);
        label_ = std::ranges::find_if(cells_, is_label_of_totals) - cells_.begin();
        labelled_ = label_ < cells_.size();
    }

    [[nodiscard]] bool holds_totals() {
        if (!labelled_ && !is_last_) {
            return false;
        }
        if (parts_.layout.dialect.delimiter == no_delimiter) {
            return labelled_ &&
                   (terms_of(cells_.back(), 0) > 0 ? is_last_ || refuse_if(true) : refuse_if(may_be_total_));
        }
        constexpr std::size_t enough_columns = 8;
        std::size_t tried = 0;
        std::uint64_t terms = 0;
        for (std::size_t column = 0; column < cells_.size() && tried < enough_columns; ++column) {
            if (!is_value(cells_[column]) || cells_[column].find_first_of("123456789") == npos) {
                continue;
            }
            ++tried;
            // Beside sums, a row with a label may hold a mean or a share.
            const std::uint64_t found = terms_of(cells_[column], column);
            if (labelled_ ? found > 0 : found < 2) {
                return labelled_ && (is_last_ || refuse_if(found > 1));
            }
            terms += found;
        }
        if (labelled_ || tried == 0) {
            return refuse_if(may_be_total_);
        }
        if (std::ranges::none_of(cells_, is_word) && std::ranges::any_of(cells_, &std::string_view::empty)) {
            return true;
        }
        // A label in a code page is not understood.
        return refuse_if(terms >= (std::ranges::all_of(cells_, is_utf8) ? 5U : 3U));
    }

private:
    bool refuse_if(bool in_doubt) {
        if (in_doubt) {
            const Table& table = parts_.holding(row_);
            const std::string_view rest = parts_.layout.text.substr(table.index.starts[row_ - table.first_row]);
            throw Doubt({{"footer-lines", "0"}, {"footer-lines", std::to_string(count_lines(rest))}},
                        "{} may be a row, or totals, since {}", table.place(row_ - table.first_row),
                        labelled_ && is_last_ ? "its label says so, but its sums do not"
                                              : "its numbers are the sums of those above");
        }
        return false;
    }

    /// How many cells of the column add up to the total, in any reading. 0 if they do not.
    std::uint64_t terms_of(std::string_view total, std::size_t column) {
        const ValueOptions as_doubles{f64};
        for (const Kind* kind : {&number_kind, &amount_kind, &size_kind}) {
            // Figures that were rounded miss their total a little.
            const double margin = !labelled_ ? 1e-9 : (kind == &size_kind ? 0.1 : 0.01);
            for (const Reading& reading : kind->readings({{&total, 1}, as_doubles})) {
                if (const std::uint64_t terms = add_up(reading, total, column, margin); terms > 0) {
                    return terms;
                }
            }
        }
        return 0;
    }

    std::uint64_t add_up(const Reading& reading, std::string_view total, std::size_t column, double margin) {
        const auto value_of = [&](std::string_view cell) {
            const auto key = is_missing(cell) ? CellKey{0} : reading.key(cell);
            return key ? std::bit_cast<double>(key->key) : NAN;
        };
        const double wanted = value_of(total);
        double sum = 0;
        double size = 0;
        double greatest = 0;
        bool recurs = false;
        std::uint64_t terms = 0;
        // Most last rows are ordinary ones, and a few rows above them show that.
        const auto may_add_up = [&] { return size <= 8 * std::abs(wanted) || (labelled_ && is_last_ && !recurs); };
        for (std::uint64_t row = row_; row-- > 0 && may_add_up();) {
            const auto cells = cells_of(parts_, row, parts_.layout.dialect);
            const double value = column < cells.size() ? value_of(cells[column]) : 0;
            sum += value;
            size += std::abs(value);
            terms += value != 0 ? 1 : 0;
            greatest = std::max(greatest, value);
            recurs = recurs || (labelled_ && label_ < cells.size() && cells[label_] == cells_[label_]);
        }
        // Subtotals count each row twice, and a list may be cut short. A label that other rows have too is a category,
        // and one that goes on, as "Total fat" does, is a name.
        const std::string_view label = labelled_ && is_last_ && terms > 1 && std::isfinite(sum) ? cells_[label_] : "";
        may_be_total_ = may_be_total_ || (!label.empty() && std::abs(sum - 2 * wanted) <= margin * std::abs(wanted)) ||
                        (!recurs && wanted > 1.1 * greatest && is_label_of_totals(label.substr(label.rfind(' ') + 1)));
        return may_add_up() && std::abs(sum - wanted) <= margin * std::abs(wanted) ? terms : 0;
    }

    Parts& parts_;
    std::uint64_t row_;
    bool is_last_;  ///< Otherwise a few rows follow it, such as a tax or a mean.
    std::vector<std::string_view> cells_;
    std::size_t label_ = 0;
    bool labelled_ = false;
    bool may_be_total_ = false;
};

}  // namespace

std::optional<std::uint64_t> find_totals(Parts& parts) {
    constexpr std::uint64_t most_empty_rows = 1000;
    for (std::uint64_t row = parts.rows(), below = 0;
         row-- > 1 && parts.rows() - row <= most_empty_rows && below < 5;) {
        if (!std::ranges::all_of(cells_of(parts, row, parts.layout.dialect), &std::string_view::empty) &&
            LastRow{parts, row, below++ == 0}.holds_totals()) {
            return row;
        }
    }
    return std::nullopt;
}

}  // namespace clsort
