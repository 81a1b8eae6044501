// Reads a column as text. Its order is that of the bytes, which :nocase and :natural first rewrite.
#include "base/text.hpp"
#include "formats/collation.hpp"
#include "formats/column_scan.hpp"
#include "formats/encoding.hpp"
#include "formats/sample.hpp"

namespace clsort {
namespace {

/// Whether a cell is a number or a date, and nothing else. "12 Monkeys" and "infinity" are words here.
bool is_plain_value(std::string_view cell) {
    if (cell.empty() || cell.front() > '9') {
        return false;
    }
    cell = unpadded(cell);
    return std::ranges::any_of(cell, is_digit) && (is_number(cell) || parse_moment(cell));
}

/// Reads cells from one thread.
class TextReader {
public:
    TextReader(const ColumnChoice& choice, const TableOptions& options, Keys& keys, const Table& table)
        : choice_{choice},
          options_{options},
          table_{table},
          quote_{table.layout->dialect.quote},
          keys_{keys},
          writer_{keys.texts} {}

    template <class See>
    Read operator()(CellText cell, std::uint64_t row, See /*see*/) {
        // A line is compared as it stands.
        if (cell.quoted && !options_.delimited) {
            const std::string_view line = table_.row(row);
            cell = {line.substr(0, line.size() - line_end_size(line))};
        }
        const std::string_view bare = unpadded(cell.text);
        if (bare.empty() || is_named_missing(bare, options_)) {
            return Read::missing;
        }
        if (!choice_.text && is_plain_value(bare)) {
            return Read::stop;
        }
        std::string_view text = cell.text;
        if (cell.quoted && text.find(quote_) != npos) {
            text = plain_ = undouble(text, quote_);
        }
        if (choice_.nocase) {
            folded_.clear();
            append_upper_case(text, folded_);
            text = folded_;
        }
        if (choice_.natural) {
            numbered_.clear();
            append_natural(text, numbered_);
            text = numbered_;
        }
        text.data() == cell.text.data() ? writer_.refer(row, text) : writer_.copy(row, text);
        keys_.keys.as<std::uint64_t>()[row] = text_key(text, first_key_bytes);
        return Read::key;
    }

private:
    const ColumnChoice& choice_;
    const TableOptions& options_;
    const Table& table_;
    char quote_;
    Keys& keys_;
    Texts::Writer writer_;
    std::string plain_, folded_, numbered_;
};

}  // namespace

void read_texts(ColumnScan& scan) {
    const ColumnChoice choice = scan.column.choice;
    const auto read = [choice, &options = scan.options, &progress = scan.progress](const Table& part) {
        return scan_part(part, choice.index, {{part.size(), 8}, {}, 0, Texts{part.size()}}, progress, [&](Keys& keys) {
            return TextReader{choice, options, keys, part};
        });
    };
    if (!scan.pass(u64, read)) {
        if (is_plain_value(scan.cell(scan.stop)) && scan.stop == scan.first_row) {
            std::uint64_t word = scan.first_row;
            while (word + 1 < scan.parts.rows() && !is_word(scan.cell(word))) {
                ++word;
            }
            scan.refuse(word, scan.like_first(is_number(scan.first_cell()) ? "number" : "date"));
        }
        scan.refuse(scan.stop, scan.like_first("text"));
    }
    scan.column.is_text = true;
    scan.column.kind = fmt::format("text{}{}", choice.nocase ? ", in any letter case" : "",
                                   choice.natural ? ", with its numbers by value" : ", in byte order");
    const std::string_view first = scan.first_cell();
    if (const std::size_t start = first.find_first_not_of("+-.,[(<>~= ");
        !choice.text && start != npos && is_digit(first[start])) {
        scan.column.notes.push_back(fmt::format(
            "Cells such as {} are no numbers or dates, and sort as text; :natural orders the numbers in them.",
            quote(first)));
    }
}

}  // namespace clsort
