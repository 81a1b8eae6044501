// The rule for a column of values. Its candidates are the readings that read all its cells, and it is sorted only if
// they all give the same order.
#include <limits>
#include <set>

#include "files/columns/scan.hpp"
#include "files/kinds/numeric.hpp"

namespace clsort {
namespace {

struct Candidate {
    const Kind* kind;
    Reading reading;
    Pass pass;

    [[nodiscard]] std::string describe() const {
        return fmt::format("{}{}{}", kind->several, reading.manner.empty() ? "" : " ", reading.manner);
    }
};

class ColumnFindings final : public Findings {
public:
    ColumnFindings(ColumnScan& scan, const Pass& pass) : scan_{scan}, pass_{pass} {}

    [[nodiscard]] bool has(unsigned sign) const override { return pass_.seen.has(sign); }
    [[nodiscard]] std::string cite(unsigned sign) const override { return scan_.cite(pass_.seen.first[sign]); }

    std::optional<char> likely_mark() override {
        constexpr std::size_t many = 8;
        std::set<std::string_view> grouped;
        char mark = '.';
        bool ends_in_zero = false;
        bool has_hundreds = false;
        for (const std::string_view whole : scan_.cells) {
            const std::string_view cell = Cursor{whole.substr(lead_of(whole).size())}.take_while(is_in_number);
            if (const std::size_t at = cell.find_first_of(".,"); at != npos && at + 3 < cell.size()) {
                if (!grouped.empty() && cell[at] == mark) {
                    return std::nullopt;
                }
                mark = cell[at] == '.' ? ',' : '.';
                grouped.insert(cell);
                ends_in_zero = ends_in_zero || cell[at + 3] == '0';
            } else {
                has_hundreds = has_hundreds || std::ranges::count_if(cell, is_digit) == 3;
            }
        }
        // A program that writes 12.500 with its last zeros does not write 950 without any, nor a decimal comma between
        // commas.
        const bool between_commas = !grouped.empty() && mark == '.' && scan_.parts.layout.dialect.delimiter == ',';
        return between_commas || (grouped.size() >= many && ends_in_zero && has_hundreds) ? std::optional{mark}
                                                                                          : std::nullopt;
    }

    std::int64_t span() override {
        auto least = std::numeric_limits<std::int64_t>::max();
        auto greatest = std::numeric_limits<std::int64_t>::min();
        for (std::size_t which = 0; which < scan_.parts.count(); ++which) {
            Keys room;
            const Keys& keys = pass_.column.look(scan_.parts.part(which), room);
            for (std::uint64_t row = 0; row < keys.keys.size(); ++row) {
                if (!keys.is_missing(row)) {
                    least = std::min(least, static_cast<std::int64_t>(keys.keys[row]));
                    greatest = std::max(greatest, static_cast<std::int64_t>(keys.keys[row]));
                }
            }
        }
        return least < greatest ? greatest - least : 0;
    }

private:
    ColumnScan& scan_;
    const Pass& pass_;
};

/// The value that a line starts with, or else its first word.
std::string_view start_of(std::string_view line, const Kind& kind) {
    const std::string_view value = kind.most_words > 1 ? leading_value(line, kind) : "";
    return value.empty() ? line.substr(0, line.find_first_of(" \t")) : value;
}

/// The plain decimal that a text starts with, whatever follows it, as for GNU's sort -n.
std::string_view number_prefix(std::string_view text) {
    Cursor cursor{text};
    static_cast<void>(cursor.take("-") || cursor.take("+"));
    cursor.take_while(is_digit);
    if (is_digit(cursor.peek(1)) && cursor.take(".")) {
        cursor.take_while(is_digit);
    }
    return text.substr(0, text.size() - cursor.rest().size());
}

template <class Cut>
Reading at_the_start(Reading reading, Cut start) {
    reading.manner += reading.manner.empty() ? "at the start" : ", at the start";
    reading.key = [key = reading.key, start](std::string_view line) { return key(start(line)); };
    if (const auto inner = reading.break_tie) {
        reading.break_tie = [=](std::string_view line, std::string& bytes) { inner(start(line), bytes); };
    }
    return reading;
}

/// Where a cell's value lies.
enum class Extent : std::uint8_t { whole, start };

class Chooser {
public:
    explicit Chooser(ColumnScan& scan) : scan_{scan}, choice_{scan.choice()}, is_spare_{spare_cells(scan)} {}

    /// Nothing if no reading is a candidate; the scan's sample then has a cell that rules out each.
    std::optional<Column> choose() {
        const std::array named{scan_.options.values.type ? &number_kind : choice_.kind};
        if (named[0] == nullptr) {
            return try_kinds(kinds(), Extent::whole);
        }
        // -n and :num take any kind of value, and numbers first.
        const bool any = choice_.kind == &number_kind && !scan_.options.values.type;
        std::optional<Column> column = try_kinds(any && !scan_.is_whole_line() ? kinds() : named, Extent::whole);
        if (!column && choice_.kind != nullptr && (any || scan_.is_whole_line())) {
            column = try_kinds(any ? kinds() : named, Extent::start);
        }
        return column || !any ? std::move(column) : try_number_prefixes();
    }

private:
    std::optional<Column> try_kinds(std::span<const Kind* const> tried, Extent extent) {
        // A cell that stops a pass joins the sample, where it rules that reading out, and may show another kind.
        while (!find_candidates(tried, extent)) {
        }
        const auto start = [&](std::string_view cell) { return start_of(cell, *candidates_.front().kind); };
        if (candidates_.empty() || (scan_.is_advice() && extent == Extent::start && !starts_are_alike(scan_, start))) {
            return std::nullopt;
        }
        for (auto rival = candidates_.begin() + 1; rival != candidates_.end(); ++rival) {
            check_agreement(candidates_.front(), *rival);
        }
        return finish(candidates_.front());
    }

    std::optional<Column> try_number_prefixes() {
        if (!scan_.is_advice()) {
            is_spare_ = [](std::string_view /*cell*/) { return true; };
        } else if (!starts_are_alike(scan_, [](auto cell) { return number_prefix(cell); })) {
            return std::nullopt;
        }
        const ValueOptions plain{.decimal_mark = '.'};
        Candidate only{&number_kind, at_the_start(number_kind.readings({{}, plain}).back(), number_prefix), {}};
        only.pass = scan_.pass(only.reading, is_spare_);
        return only.pass.stop == no_row && (scan_.is_whole_line() || has_a_value(only.pass)) ? finish(only)
                                                                                             : std::optional<Column>{};
    }

    [[nodiscard]] bool has_a_value(const Pass& pass) const {
        return pass.column.missing_count < scan_.parts.rows() || scan_.cells.empty();
    }

    [[nodiscard]] std::vector<Reading> readings_of(const Kind& kind, Extent extent) const {
        std::vector<std::string_view> starts;
        for (const std::string_view cell :
             extent == Extent::start ? std::span{scan_.cells} : std::span<std::string_view>{}) {
            starts.push_back(start_of(cell, kind));
        }
        const bool named = choice_.kind == &kind;
        std::vector<Reading> readings =
            kind.readings({extent == Extent::start ? starts : scan_.cells, scan_.options.values, named,
                           named ? choice_.argument : std::string_view{}});
        // A format says itself where a value ends.
        for (std::size_t i = 0;
             i < readings.size() && extent == Extent::start && (&kind != &date_kind || choice_.argument.empty()); ++i) {
            readings[i] = at_the_start(std::move(readings[i]), [&kind](auto line) { return start_of(line, kind); });
        }
        return readings;
    }

    /// Returns false if the sample has grown.
    bool find_candidates(std::span<const Kind* const> tried, Extent extent) {
        candidates_.clear();
        for (const Kind* kind : tried) {
            std::optional<std::string> last_manner;
            for (Reading& reading : readings_of(*kind, extent)) {
                const auto is_read = [&](std::string_view cell) {
                    return reading.key(cell) || (is_spare_ && is_spare_(cell));
                };
                if (reading.manner == last_manner || !std::ranges::all_of(scan_.cells, is_read)) {
                    continue;
                }
                Pass pass = scan_.pass(reading, is_spare_);
                if (pass.stop != no_row && scan_.add_to_sample(pass.stop)) {
                    return false;
                }
                last_manner = reading.manner;
                ColumnFindings found{scan_, pass};
                const Fit fit = pass.stop == no_row && has_a_value(pass) ? reading.judge(found) : Fit::none;
                if (fit != Fit::none) {
                    candidates_.push_back({kind, std::move(reading), std::move(pass)});
                }
                if (fit == Fit::sure) {
                    return true;
                }
            }
        }
        return true;
    }

    void check_agreement(const Candidate& first, const Candidate& rival) const {
        const auto rows = find_disagreement(scan_.parts, first.pass.column, rival.pass.column);
        if (!rows) {
            return;
        }
        const bool by_flags =
            first.kind == rival.kind && first.reading.choice.starts_with('-') && rival.reading.choice.starts_with('-');
        const auto choice_of = [&](const Candidate& each) {
            const std::string& own = each.reading.choice;
            return by_flags ? Advice{own.substr(2, own.find(' ') - 2), own.substr(own.find(' ') + 1)}
                            : scan_.advise(own.starts_with(':') ? own : fmt::format(":{}", each.kind->suffix));
        };
        const auto describe = [&](const Candidate& each) {
            return first.kind == rival.kind ? each.describe() : std::string{each.kind->several};
        };
        throw Doubt({choice_of(first), choice_of(rival)}, "{}, and {}; {} as {} and as {}", scan_.cite(rows->first),
                    scan_.cite(rows->second),
                    rows->proved ? "their order differs" : "such cells are too many to compare within --memory",
                    describe(first), describe(rival));
    }

    Column finish(Candidate& chosen) const {
        Column column = std::move(chosen.pass.column);
        column.description = fmt::format("{}, as {}", chosen.describe(), column.type.name);
        if (chosen.pass.seen.has(inexact)) {
            column.break_tie = chosen.reading.break_tie;
        }
        // Values are equal only if the user has said what they are.
        const bool named = choice_.kind != nullptr || scan_.options.values.type;
        if (!named && chosen.pass.seen.has(other_spelling)) {
            column.spelling_counts = [](std::string_view /*cell*/) { return true; };
        } else if (column.missing_count > 0) {
            column.spelling_counts = [key = chosen.reading.key](std::string_view cell) {
                return is_missing(cell) || !key(cell);
            };
        }
        return column;
    }

    ColumnScan& scan_;
    const ColumnChoice& choice_;
    std::function<bool(std::string_view)> is_spare_;
    std::vector<Candidate> candidates_;
};

Column read_column(ColumnScan& scan) {
    const ColumnChoice& choice = scan.choice();
    if (choice.text) {
        return read_texts(scan, *choice.text);
    }
    // Chromosomes are numbered 1 to 22, and then lettered.
    if (scan.parts.layout.chromosomes == choice.index && choice.kind == nullptr) {
        return read_texts(scan, {.natural = !scan.cells.empty() && is_number(scan.cells.front())});
    }
    if (std::optional<Column> column = Chooser{scan}.choose()) {
        return std::move(*column);
    }
    if (choice.kind != nullptr || scan.options.values.type || !scan.parts.layout.list_separators.empty()) {
        refuse(scan);
    }
    Column column = read_texts(scan, {});
    check_it_is_text(scan);
    return column;
}

}  // namespace

std::function<bool(std::string_view)> spare_cells(const ColumnScan& scan) {
    // Advice must leave out no cell that could be a value.
    const std::function has_no_number{[](std::string_view cell) { return !has_digit(cell) && !is_like_a_value(cell); }};
    return scan.choice().kind == nullptr
               ? nullptr
               : (scan.is_advice() || !common_lead(scan.cells).empty() ? has_no_number : is_plain_word);
}

std::vector<Column> read_columns(Parts& parts, const TableOptions& options, Progress& progress) {
    std::vector<Column> columns;
    for (std::size_t key = 0; key < parts.layout.columns.size(); ++key) {
        ColumnScan scan{parts, key, options, progress};
        columns.push_back(read_column(scan));
    }
    return columns;
}

}  // namespace clsort
