#include "files/columns/unread.hpp"

#include <set>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "files/cells/numbers.hpp"

namespace clsort {
namespace {

/// The runs of letters in a short cell.
std::vector<std::string_view> words_in(std::string_view cell) {
    std::vector<std::string_view> words;
    for (Cursor cursor{cell.substr(0, 60)}; !cursor.done();) {
        cursor.take_while([](char c) { return !is_letter(c) && (c & 0x80) == 0; });
        if (const std::string_view word = cursor.word(); !word.empty()) {
            words.push_back(word);
        }
    }
    return words;
}

/// Whether it starts as 31/12, 1.2.2020 and 03-24 do.
bool starts_like_a_date(std::string_view cell) {
    Cursor cursor{cell};
    const Field first = cursor.number();
    cursor.take({&first.after, 1});
    const Field second = cursor.number();
    return first.digits >= 1 && (first.digits <= 2 || first.digits == 4) && second.digits >= 1 && second.digits <= 2 &&
           std::string_view{"-/. "}.find(first.after) != npos;
}

/// Whether the cells are identifiers, which happen to be mostly digits: of one length, or as long as telephone numbers.
bool are_identifiers(std::span<const std::string_view> cells) {
    const auto is_code = [&](std::string_view cell) {
        const std::string_view unit = find_unit(cell);
        return cell.size() == cells.front().size() && (unit.empty() || unit != lower(unit) || !is_value(cell)) &&
               std::ranges::all_of(cell, [](char c) { return is_digit(c) || is_letter(c); });
    };
    const auto is_long_number = [](std::string_view cell) {
        return std::ranges::count_if(cell, is_digit) >= 7 && !starts_like_a_date(cell) &&
               cell.find_first_not_of("0123456789-+() xX/") == npos && cell.front() != '-';
    };
    return std::ranges::all_of(cells, is_code) || std::ranges::all_of(cells, is_long_number);
}

bool is_mostly_words(std::span<const std::string_view> cells) {
    // The first few hundred would do, if tables were not often in order already.
    const std::size_t step = cells.size() / 300 + 1;
    std::size_t values = 0;
    std::size_t words = 0;
    std::set<int> months;
    std::set<std::string_view> vocabulary;
    for (std::size_t at = 0; at < cells.size(); at += step) {
        const int month = cells[at].size() <= 9 ? find_english_month(cells[at]) : 0;
        months.insert(month);
        if (is_like_a_value(cells[at])) {
            ++values;
        } else if (month == 0) {
            ++words;
            vocabulary.insert(cells[at]);
        }
    }
    const std::size_t all = ceil_div(cells.size(), step);
    (months.size() - months.count(0) >= 3 ? values : words) += all - values - words;
    // Remarks among values repeat, and are few.
    return words > values || (vocabulary.size() >= 10 && 8 * words >= all);
}

/// Lines that start with a number or a date, and cells that start with a date, may be meant to sort by that. Returns
/// whether they start so, and throws if their order as text is another.
bool check_leading_values(const ColumnScan& scan, const Kind& kind) {
    std::vector<const SampledCell*> sampled;
    for (const SampledCell& cell : scan.parts.samples[scan.key]) {
        sampled.push_back(&cell);
    }
    const auto start_of = [&](const SampledCell* cell) { return leading_value(unpadded(cell->text), kind); };
    std::size_t spare = sampled.size() / 10;
    std::vector<std::string_view> starts;
    for (const SampledCell*& cell : sampled) {
        if (const std::string_view start = start_of(cell); !start.empty() && start != unpadded(cell->text)) {
            sampled[starts.size()] = cell;
            starts.push_back(start);
        } else if (spare-- == 0) {
            return false;
        }
    }
    sampled.resize(starts.size());
    std::ranges::sort(sampled, {}, &SampledCell::text);
    std::ranges::transform(sampled, starts.begin(), start_of);
    for (const Reading& reading : kind.readings({starts, scan.options.values})) {
        if (!std::ranges::all_of(starts, [&](std::string_view start) { return reading.key(start).has_value(); })) {
            continue;
        }
        const auto place = [&](std::string_view start) {
            return KeyOrder{reading.type, false}.rank(reading.key(start)->key & reading.type.mask());
        };
        if (const auto fall = std::ranges::is_sorted_until(starts, {}, place); fall != starts.end()) {
            const auto [first, second] =
                std::minmax(sampled[fall - starts.begin() - 1]->row, sampled[fall - starts.begin()]->row);
            throw Failure{Fault::usage,
                          "{}, and {}; their order differs as text and by the {} at their start; {} or {} says which",
                          scan.cite(first),
                          scan.cite(second),
                          kind.several,
                          scan.flag_with(":text"),
                          scan.flag_with(fmt::format(":{}", kind.suffix))};
        }
        return true;
    }
    return false;
}

/// The reading that reads most of the sample.
struct Nearest {
    const Kind* kind = &number_kind;
    std::optional<Reading> reading{};
    std::vector<Reading> others{};
};

Nearest find_nearest(const ColumnScan& scan) {
    const ColumnChoice& choice = scan.choice();
    const Kind* named = scan.options.values.type ? &number_kind : choice.kind;
    Nearest nearest{named != nullptr ? named : &number_kind};
    std::pair<std::ptrdiff_t, std::ptrdiff_t> most{-1, 0};
    for (const Kind* kind : named != nullptr ? std::span{&named, 1} : kinds()) {
        for (const Reading& reading :
             kind->readings({scan.cells, scan.options.values, named != nullptr, choice.argument})) {
            const auto read =
                std::ranges::count_if(scan.cells, [&](auto cell) { return reading.key(cell).has_value(); });
            if (const std::pair score{read, std::ranges::count_if(scan.cells, kind->recognises)}; score > most) {
                most = score;
                nearest.kind = kind;
                nearest.reading = reading;
            }
            nearest.others.push_back(reading);
        }
    }
    return nearest;
}

std::string advice_for(const ColumnScan& scan, const Kind& kind, std::uint64_t row) {
    constexpr std::uint64_t near = 5;
    const std::string_view cell = scan.cell(row);
    if (!scan.parts.layout.list_separators.empty()) {
        return "";
    }
    std::string advice;
    if (!scan.options.delimited && cell.find_first_of(" \t,;|") != npos) {
        advice += "; for a file with columns use --column";
    }
    if (&kind == &date_kind || starts_like_a_date(cell)) {
        advice += fmt::format("; {} names a spelling of dates", scan.flag_with(":date=FORMAT"));
    }
    if (scan.choice().kind == nullptr && !scan.options.values.type) {
        advice += fmt::format("; {} sorts by {}, {} and {} as text", scan.flag_with(":num"),
                              is_like_a_value(cell) ? "the number at the start" : "value with the words last",
                              scan.flag_with(":text"), scan.flag_with(":natural"));
    }
    advice += "; --na names a mark for a missing value";
    if (row < near) {
        advice += "; --header-lines N keeps N lines first";
    }
    return advice + (row + near >= scan.parts.rows() && row > 0 ? "; --footer-lines N keeps N lines last" : "");
}

[[noreturn]] void refuse(ColumnScan& scan) {
    const Nearest nearest = find_nearest(scan);
    const Reading& reading = *nearest.reading;
    const auto is_read = [&](std::string_view cell) { return reading.key(cell).has_value(); };
    const bool words_go_last = scan.choice().kind != nullptr && std::ranges::any_of(scan.cells, is_read);
    const auto is_spare = [&](std::string_view cell) {
        return words_go_last && !starts_like_a_number(cell) && !is_like_a_value(cell);
    };
    const std::uint64_t row = std::min(scan.pass(reading, is_spare).stop, scan.parts.rows() - 1);
    const std::string_view odd = scan.cell(row);
    if (scan.options.values.type &&
        parse_number(odd, {scan.options.values.decimal_mark.value_or('.'), find_unit(odd)})) {
        throw Failure{Fault::usage, "{}: {} does not fit the key type {}", scan.place(row), quote(odd),
                      reading.type.name};
    }
    // The cell to show beside it is one that no reading of both would take.
    auto model = std::ranges::find_if(scan.cells, [&](std::string_view cell) {
        return is_read(cell) && std::ranges::none_of(nearest.others, [&](const Reading& other) {
                   return other.key(cell) && other.key(odd);
               });
    });
    model = model != scan.cells.end() ? model : std::ranges::find_if(scan.cells, is_read);
    const bool by_flag =
        scan.options.values.decimal_mark || scan.options.values.dates.order || !scan.choice().argument.empty();
    throw Failure{
        Fault::usage,
        "{}: {} is not {}{}{}{}",
        scan.place(row),
        quote(odd),
        nearest.kind->one,
        by_flag ? " " + reading.manner : "",
        model == scan.cells.end()
            ? ""
            : fmt::format(" like that on {}, {}", scan.place(scan.rows[model - scan.cells.begin()]), quote(*model)),
        advice_for(scan, *nearest.kind, row)};
}

}  // namespace

bool is_like_a_value(std::string_view cell) {
    if (!has_digit(cell)) {
        return is_value(cell);
    }
    const std::vector<std::string_view> words = words_in(cell);
    const auto is_month = [](std::string_view word) { return find_month(word) > 0; };
    if (!starts_like_a_number(cell)) {
        const bool dated = !words.empty() && cell.starts_with(words.front()) &&
                           (find_english_month(words.front()) > 0 || is_weekday(words.front()));
        return is_value(cell) || (dated && words.size() <= 3 && std::ranges::any_of(words, is_month));
    }
    const auto is_short = [](std::string_view word) { return word.size() <= 3; };
    if (words.size() > 1 && find_unit(cell).find(' ') != npos) {
        return duration_kind.recognises(cell) || amount_kind.recognises(cell) || range_kind.recognises(cell);
    }
    return is_value(cell) || (cell.size() <= 40 && words.size() <= 2 &&
                              (std::ranges::all_of(words, is_short) || std::ranges::any_of(words, is_month)));
}

void check_it_is_text(ColumnScan& scan) {
    if (scan.choice().kind != nullptr || scan.options.values.type || !scan.parts.layout.list_separators.empty()) {
        refuse(scan);
    }
    if (check_leading_values(scan, date_kind)) {
        return;
    }
    if (is_mostly_words(scan.cells)) {
        if (!scan.options.delimited) {
            check_leading_values(scan, number_kind);
            check_leading_values(scan, size_kind);
        }
    } else if (!are_identifiers(scan.cells)) {
        refuse(scan);
    }
}

}  // namespace clsort
