// A column that no reading of values suits is either text, or values with a cell that is in doubt.
#include <map>
#include <set>

#include "files/cells/letters.hpp"
#include "files/cells/numbers.hpp"
#include "files/columns/scan.hpp"

namespace clsort {
namespace {

/// Whether two cells differ only in their digits.
bool are_aligned(std::string_view cell, std::string_view other) {
    return std::ranges::equal(cell, other, [](char a, char b) { return a == b || (is_digit(a) && is_digit(b)); });
}

/// Whether the cells are numbers of one length with names after them, as postcodes with their towns are.
bool are_named_numbers(std::span<const std::string_view> cells) {
    const int digits = Cursor{cells.front()}.number().digits;
    std::set<std::string_view> names;
    const auto is_named = [&](std::string_view cell) {
        Cursor cursor{cell};
        return cursor.number().digits == digits && cursor.skip_spaces() && first_if_in(cursor.rest(), "Ll").empty() &&
               !has_digit(*names.insert(cursor.rest()).first);
    };
    const auto is_long = [](std::string_view name) { return name.size() > 3; };
    return digits >= 4 && std::ranges::all_of(cells, is_named) &&
           (names.size() > 12 || std::ranges::all_of(names, is_long));
}

/// Whether the cells are identifiers, which happen to be mostly digits: of one length, or as long as telephone numbers.
bool are_identifiers(std::span<const std::string_view> cells) {
    const std::string_view first = cells.front();
    const auto is_code = [&](std::string_view cell) {
        const std::string_view unit = find_unit(cell);
        const auto gaps = std::ranges::count_if(cell, [](char c) { return !is_digit(c) && !is_letter(c); });
        const bool has_unit = std::ranges::any_of(unit, [](char c) { return c == lower(c); }) && is_value(cell);
        // Where only the digits differ, bytes order their numbers, unless a sign or a word turns that round.
        const bool rises =
            cell.find(' ', lead_of(cell).size()) == npos && lead_of(cell).find_first_of("-(\xE2") == npos;
        return cell.size() == first.size() &&
               (gaps == (cell.front() == '#' ? 1 : 0)
                    ? !has_unit
                    : rises && !holds_date(cell) && (are_aligned(cell, first) || (gaps >= 3 && !is_value(cell))));
    };
    const auto is_long_number = [](std::string_view cell) {
        const bool is_dialled = cell.find_first_not_of("0123456789-+() xX/.") == npos && cell.front() != '-' &&
                                (cell.find('.') == npos || (std::ranges::count(cell, '.') > 1 && !is_number(cell)));
        const std::size_t joint = cell.find_first_of(" ,") == npos ? cell.find_first_of("/@") : npos;
        return (joint != npos && cell[joint] == '@') ||
               (std::ranges::count_if(cell, is_digit) >= 7 && !holds_date(cell) &&
                (is_dialled || (joint != npos && has_digit(cell.substr(joint)))));
    };
    const auto is_dated = [](std::string_view cell) {
        return holds_date(cell) || (may_be_short_date(cell) && std::ranges::count_if(cell, std::not_fn(is_digit)) <= 2);
    };
    // After one name, as in "Scan 2020-01-31 at 09.15".
    const auto has_year_first = [&](std::string_view cell) {
        const std::string_view lead = lead_of(cell);
        return are_aligned(cell, first) && lead.size() > 3 && holds_date(cell) &&
               Cursor{cell.substr(lead.size())}.number().digits == 4;
    };
    return std::ranges::all_of(cells, has_year_first) || are_named_numbers(cells) ||
           (10 * std::ranges::count_if(cells, is_dated) < 9 * std::ssize(cells) &&
            (std::ranges::all_of(cells, is_code) || std::ranges::all_of(cells, is_long_number)));
}

/// For a cell that may be a number with words around it, those words. "Room 12" and "chr2" are names, unless the
/// column `has_marks` within its numbers.
std::string frame_of(std::string_view cell, bool has_marks) {
    if (starts_like_a_number(cell)) {
        std::string pattern = pattern_of(cell);
        std::erase_if(pattern, [](char c) { return c == '0' || c == '.' || c == ','; });
        return '0' + pattern;
    }
    const std::string_view lead = lead_of(cell);
    if (const std::string_view rest = cell.substr(lead.size());
        lead.ends_with(' ') && !is_number(rest) && (range_kind.recognises(rest) || date_kind.recognises(rest))) {
        return std::string{lead};
    }
    // A dash may stand for no cents.
    if (!has_digit(cell) || !is_number(cell.substr(0, cell.find_last_not_of(".,-\u2013") + 1).substr(lead.size()))) {
        return "";
    }
    // Prices in several currencies are one frame.
    if (lead.size() <= 4 && lead.ends_with(' ')) {
        return std::string{has_marks ? " " : lead};
    }
    const bool is_price = !first_if_in(lead.substr(lead.rfind(' ') + 1), "Sc").empty();
    return std::string{is_price || (has_marks && lead.size() <= 8 && lead.find_first_of("-_/") == npos) ? lead : ""};
}

/// What each cell is, as frame_of() or else as "value" or "month".
auto framer_of(std::span<const std::string_view> cells) {
    // More words before years than there are months are names, as in "Merlot 2019".
    std::set<std::string_view> leads;
    bool has_marks = false;
    for (const std::string_view cell : cells) {
        leads.insert(lead_of(cell).size() + 4 == cell.size() ? lead_of(cell) : "");
        has_marks = has_marks || cell.find_first_of(".,", lead_of(cell).size()) < cell.size() - 1;
    }
    return [has_marks, many = leads.size() > 14](std::string_view cell, int month) {
        const bool is_name = many && cell.size() > 4 && lead_of(cell).size() + 4 == cell.size() && !is_value(cell);
        return !is_name && is_like_a_value(cell) ? "value" : (month > 0 ? "month" : frame_of(cell, has_marks));
    };
}

/// Whether the sample is values, perhaps among remarks. Those may be most rows, but they repeat.
bool seems_values(std::span<const std::string_view> cells) {
    std::map<std::string_view, std::size_t> counts;
    for (const std::string_view cell : cells) {
        ++counts[cell];
    }
    struct Count {
        std::size_t distinct = 0;
        std::size_t rows = 0;
    };
    std::map<std::string, Count> frames;
    Count all;
    std::vector<double> numbers;
    std::set<int> months;
    const auto framer = framer_of(cells);
    std::size_t place = 0;
    for (const auto& [cell, rows] : counts) {
        if (place++ % (counts.size() / 300 + 1) == 0) {
            const int month = cell.size() <= 9 ? find_english_month(cell) : 0;
            months.insert(month);
            for (Count* count : {&all, &frames[framer(cell, month)]}) {
                *count = {count->distinct + 1, count->rows + rows};
            }
            if (const auto number = has_digit(cell) ? parse_number(cell) : std::nullopt) {
                numbers.push_back(number->value);
            }
        }
    }
    Count values = frames["value"];
    for (const auto& [frame, count] : frames) {
        // Cells that differ in nothing but their numbers are sorted for those.
        const bool is_most = count.distinct > 1 && 2 * (count.distinct + frames["value"].distinct) > all.distinct;
        if (frame == "month" ? months.size() - months.count(0) >= 3 : is_most && !frame.empty() && frame != "value") {
            values = {values.distinct + count.distinct, values.rows + count.rows};
        }
    }
    const Count words{all.distinct - values.distinct, all.rows - values.rows};
    if (words.distinct >= 10 && 8 * words.rows >= all.rows && 8 * words.distinct >= all.distinct) {
        return false;
    }
    return values.rows >= words.rows || values.distinct > words.distinct ||
           (words.rows >= 2 * words.distinct && !std::ranges::is_sorted(numbers));
}

/// Lines that start with a number or a date, and cells that start with a date, may be meant to sort by that. Returns
/// whether they start so, and throws if their order as text is another.
bool check_leading_values(const ColumnScan& scan, const Kind& kind) {
    std::vector<const SampledCell*> sampled;
    const auto start_of = [&](const SampledCell* cell) { return leading_value(unpadded(cell->text), kind); };
    std::size_t spare = scan.parts.samples[scan.key].size() / 10;
    for (const SampledCell& cell : scan.parts.samples[scan.key]) {
        if (const std::string_view start = start_of(&cell); !start.empty() && start != unpadded(cell.text)) {
            sampled.push_back(&cell);
        } else if (!is_missing(unpadded(cell.text)) && spare-- == 0) {
            return false;
        }
    }
    std::ranges::sort(sampled, {}, &SampledCell::text);
    std::vector<std::string_view> starts(sampled.size());
    std::ranges::transform(sampled, starts.begin(), start_of);
    for (const Reading& reading : kind.readings({starts, scan.options.values})) {
        if (starts.empty() ||
            !std::ranges::all_of(starts, [&](std::string_view start) { return reading.key(start).has_value(); })) {
            continue;
        }
        const auto place = [&](std::string_view start) {
            return KeyOrder{reading.type, false}.code(reading.key(start)->key & reading.type.mask());
        };
        if (const auto fall = std::ranges::is_sorted_until(starts, {}, place); fall != starts.end()) {
            const auto [first, second] =
                std::minmax(sampled[fall - starts.begin() - 1]->row, sampled[fall - starts.begin()]->row);
            throw Doubt({scan.advise(fmt::format(":{}", scan.is_whole_line() ? kind.suffix : "num"), "sorts by those"),
                         scan.advise(":text", as_text)},
                        "{}, and {}; their order differs as text and by the {} at their start", scan.cite(first),
                        scan.cite(second), kind.several);
        }
        return true;
    }
    return false;
}

/// What follows the value at a cell's `start`, if that bears on the value, as a unit or a zone does.
std::string_view qualifier_of(std::string_view cell, std::string_view start, bool delimited) {
    const std::string_view rest =
        cell.substr(start.size()).starts_with('\t') ? "" : unpadded(cell.substr(start.size()));
    const std::string_view word = rest.substr(0, rest.find(' '));
    const bool is_note = word.starts_with('(') || word.starts_with('[') || word.find_first_not_of("*+?!†‡±") == npos;
    const bool has_time = start.find(':') != npos || (has_digit(word) && word.find_first_of(":.") != npos);
    const bool qualifies = date_kind.recognises(start) ? has_time && (delimited || word == rest)
                                                       : !is_note && (word == rest || word.size() <= 3 ||
                                                                      word.find_first_of("/0123456789") != npos);
    // The first number of "6 lb 2 oz" is not all of its value.
    const bool goes_on = !has_time && is_digit(Cursor{rest}.peek(word.size() + 1));
    return start.empty() ? cell : (goes_on ? rest : word).substr(0, qualifies ? npos : 0);
}

}  // namespace

bool starts_are_alike(ColumnScan& scan, FunctionRef<std::string_view(std::string_view)> start_of, bool in_all_rows) {
    const auto qualifier = [&](auto cell) { return qualifier_of(cell, start_of(cell), scan.options.delimited); };
    std::set<std::string_view> found;
    for (const std::string_view cell : scan.cells) {
        if (has_digit(cell)) {
            found.insert(qualifier(cell));
        }
    }
    // Lines that count things name another in each, and units repeat.
    const auto is_name = [](std::string_view word) {
        return word.size() > 4 && !has_digit(word) && word.find('/') == npos;
    };
    const auto is_indented = [](const SampledCell& cell) { return cell.text.starts_with("  "); };
    if (!scan.options.delimited &&
        (std::ranges::any_of(scan.parts.samples[scan.key], is_indented) ||
         (std::ranges::any_of(found, is_name) && found.size() >= 4 && 2 * found.size() > scan.cells.size()))) {
        return true;
    }
    const auto is_alike = [&](std::string_view cell) { return !has_digit(cell) || found.contains(qualifier(cell)); };
    return found.size() <= 1 && (!in_all_rows || scan.holds_for_all(is_alike));
}

void check_it_is_text(ColumnScan& scan) {
    const auto leading_date = [](std::string_view cell) { return leading_value(cell, date_kind); };
    if (scan.cells.empty() || (check_leading_values(scan, date_kind) && starts_are_alike(scan, leading_date, false))) {
        return;
    }
    if (!seems_values(scan.cells)) {
        if (!scan.options.delimited) {
            check_leading_values(scan, number_kind);
            check_leading_values(scan, size_kind);
        }
        return;
    }
    if (!are_identifiers(scan.cells) && !scan.holds_for_all([&](auto cell) { return cell == scan.cells.front(); })) {
        refuse(scan);
    }
}

}  // namespace clsort
