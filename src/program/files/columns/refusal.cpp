// Names the cell that keeps a column from being values, and what might be done about it.
#include "files/cells/letters.hpp"
#include "files/cells/numbers.hpp"
#include "files/columns/scan.hpp"

namespace clsort {
namespace {

/// The formats that read all of a cell: its date in numbers, with a weekday before it, or a time after.
std::vector<std::string> formats_of(std::string_view cell) {
    Cursor cursor{cell};
    std::string lead = cursor.word().empty() ? "" : "%a";
    lead += cursor.take_while([](char c) { return !is_digit(c) && c != '%'; });
    const char gap = cursor.number().after;
    const auto is_like = [](char c, char /*digit*/) { return is_digit(c); };
    const char year = std::search_n(cell.begin(), cell.end(), 4, '0', is_like) == cell.end() ? 'y' : 'Y';
    std::vector<std::string> formats;
    for (const std::string_view order :
         {"%d{0}%m{0}%{1}", "%m{0}%d{0}%{1}", "%{1}{0}%m{0}%d", "%d{0}%m", "%m{0}%d", "%m{0}%{1}"}) {
        for (const char* time : {"", " %H:%M", " %H:%M:%S", ", %H:%M"}) {
            const std::string format = lead + fmt::format(fmt::runtime(order), gap == '%' ? ' ' : gap, year) + time;
            if (Cursor whole{cell}; gap != ':' && DateFormat{format}.take(whole, {}) && whole.done()) {
                formats.push_back(format);
            }
        }
    }
    return formats;
}

std::vector<Advice> advice_for(const ColumnScan& scan, std::uint64_t row, bool has_values) {
    const std::string cell{scan.cell(row)};
    std::vector<Advice> advice;
    const auto offer = [&](bool suits, const Advice& one) { advice.insert(advice.end(), suits ? 1 : 0, one); };
    for (const std::string& format :
         holds_date(cell) || may_be_short_date(cell) ? formats_of(cell) : std::vector<std::string>{}) {
        advice.push_back(scan.advise(":date=" + format, "reads such dates"));
    }
    const bool dated = !advice.empty() || holds_date(cell);
    offer(scan.choice().kind == nullptr && !dated, scan.advise(":num", "sorts by value, with any words last"));
    // Runs of digits compare as whole numbers, which decimals and signs are not.
    const std::string pattern = pattern_of(cell);
    const auto is_alike = [&](std::string_view other) { return !has_digit(other) || pattern_of(other) == pattern; };
    const bool counts =
        pattern.find("0.0") == npos && pattern.find("0,0") == npos && pattern.find("-0") >= pattern.find('0');
    offer(has_digit(cell) && !dated && counts && std::ranges::all_of(scan.cells, is_alike),
          scan.advise(":natural", "sorts by each number in turn"));
    offer(!scan.options.delimited && cell.find_first_of("\t;|") != npos,
          {"column", "1", "sorts by the first column", {"1"}});
    const bool is_remark = has_values && is_plain_word(cell) && cell.size() <= 60;
    offer(is_remark, {"na", cell, "makes it a missing value"});
    // Remarks before the first value may be titles, and those after the last may be notes.
    constexpr std::uint64_t near = 5;
    const auto line = [&](std::uint64_t of) {
        const Table& table = scan.parts.holding(of);
        return line_at(scan.parts.layout.text, table.index.starts[of - table.first_row]);
    };
    const auto next_value = [&](std::uint64_t at) {
        for (const std::uint64_t end = std::min(at + near, scan.parts.rows());
             at < end && is_plain_word(scan.cell(at));) {
            ++at;
        }
        return at;
    };
    const bool may_stay = is_remark && scan.parts.layout.origins.empty();
    if (may_stay && (scan.parts.layout.header.empty() || !has_digit(cell)) && row < next_value(0) &&
        next_value(0) < scan.parts.rows()) {
        advice.push_back({"header-lines", std::to_string(line(next_value(0)) - 1), "keeps it first"});
    } else if (may_stay && next_value(row) == scan.parts.rows()) {
        advice.push_back(
            {"footer-lines", std::to_string(count_lines(scan.parts.layout.text) - line(row) + 1), "keeps it last"});
    }
    advice.push_back(scan.advise(":text", as_text));
    return scan.parts.layout.list_separators.empty() ? advice : std::vector<Advice>{};
}

}  // namespace

void refuse(ColumnScan& scan) {
    const ValueOptions& options = scan.options.values;
    const Kind* named = options.type ? &number_kind : scan.choice().kind;
    // The reading that reads most of the sample.
    std::vector<Reading> readings;
    std::tuple<std::ptrdiff_t, std::ptrdiff_t> most{-1, 0};
    std::pair<const Kind*, std::size_t> nearest;
    for (const Kind* kind : named != nullptr ? std::span{&named, 1} : kinds()) {
        const auto recognised = std::ranges::count_if(scan.cells, kind->recognises);
        for (const Reading& reading : kind->readings({scan.cells, options, named != nullptr, scan.choice().argument})) {
            const auto read =
                std::ranges::count_if(scan.cells, [&](auto cell) { return reading.key(cell).has_value(); });
            if (const std::tuple score{read, recognised}; score > most) {
                most = score;
                nearest = {kind, readings.size()};
            }
            readings.push_back(reading);
        }
    }
    const Reading& reading = readings.at(nearest.second);
    const auto is_read = [&](std::string_view cell) { return reading.key(cell).has_value(); };
    const auto is_spare = std::ranges::any_of(scan.cells, is_read) ? spare_cells(scan) : nullptr;
    const std::uint64_t row = std::min(scan.pass(reading, is_spare).stop, scan.parts.rows() - 1);
    const std::string_view odd = scan.cell(row);
    if (options.type && parse_number(odd, {options.decimal_mark.value_or('.'), find_unit(odd)})) {
        throw Failure{Fault::usage, "{}: {} does not fit the key type {}", scan.place(row), quote(odd),
                      reading.type.name};
    }
    // The cell to show beside it is one that no reading of both would take.
    auto model = std::ranges::find_if(scan.cells, [&](std::string_view cell) {
        return is_read(cell) && !odd.empty() &&
               std::ranges::none_of(readings, [&](const Reading& other) { return other.key(cell) && other.key(odd); });
    });
    model = model != scan.cells.end() ? model : std::ranges::find_if(scan.cells, is_read);
    const bool by_flag = options.decimal_mark || options.dates.order || !scan.choice().argument.empty();
    const std::string like =
        model == scan.cells.end()
            ? ""
            : fmt::format(" like that on {}, {}", scan.place(scan.rows[model - scan.cells.begin()]), quote(*model));
    const std::string cause = fmt::format(
        "{}: {} is not {}{}{}", scan.place(row), quote(odd),
        (named == nullptr && model == scan.cells.end() && holds_date(odd) ? &date_kind : nearest.first)->one,
        by_flag ? " " + reading.manner : "", like);
    if (!is_utf8(odd) || (model != scan.cells.end() && !is_utf8(*model))) {
        throw Failure{Fault::usage, "{}; the text {}", cause, not_utf8};
    }
    throw Doubt(advice_for(scan, row, model != scan.cells.end()), "{}", cause);
}

}  // namespace clsort
