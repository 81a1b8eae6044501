#include "files/layout/table_options.hpp"

#include "files/records/dialect.hpp"

namespace clsort {
namespace {

/// Returns false if this is no suffix, or does not go with those that the choice has.
bool add_suffix(std::string_view typed, ColumnChoice& choice) {
    const std::string suffix = lower(typed.substr(0, typed.find('=')));
    if (const auto kind = std::ranges::find(kinds(), suffix, &Kind::suffix); kind != kinds().end()) {
        const bool first = !choice.names_kind();
        choice.kind = *kind;
        choice.argument = typed.substr(std::min(suffix.size() + 1, typed.size()));
        return first && (typed.size() == suffix.size() || *kind == &date_kind || *kind == &size_kind);
    }
    if (suffix == "asc" || suffix == "desc") {
        return typed.size() == suffix.size() && !std::exchange(choice.descending, suffix == "desc").has_value();
    }
    const TextOrder order = choice.text.value_or(TextOrder{});
    choice.text = {order.nocase || suffix == "nocase", order.natural || suffix == "natural",
                   order.alphabetic || suffix == "alphabetic"};
    return choice.kind == nullptr && typed.size() == suffix.size() &&
           (suffix == "text" || suffix == "nocase" || suffix == "natural" || suffix == "alphabetic");
}

/// One character that is none of the `barred`, or a word that stands for one.
char read_character(std::string_view flag, const std::string& value, const std::string& barred,
                    std::string_view words) {
    const std::string word = value == "\\t" ? "tab" : lower(value);
    if (word.size() > 2 && std::ranges::count(split(words, ","), word) > 0) {
        return word == "tab" ? '\t' : (word == "blanks" ? blanks : no_quote);
    }
    if (value.size() != 1 || value.find_first_of(barred + "\r\n") != npos) {
        throw Failure{Fault::usage, "--{} takes {}, or one character that has no other use, not {}", flag, words,
                      quote(value)};
    }
    return value.front();
}

}  // namespace

void TableOptions::set(std::string_view flag, const std::string& value) {
    const auto number = [&](int least, int most) {
        return static_cast<int>(parse_number_flag(flag, value, least, most));
    };
    if (flag == "delimiter") {
        delimiter = read_character(flag, value, "\"", "tab, blanks");
        delimited = true;
    } else if (flag == "quote") {
        quote = read_character(flag, value, {' ', '\t', delimiter.value_or(' ')}, "none");
    } else if (flag == "decimal") {
        values.decimal_mark =
            value == "." || value == "," ? value.front() : find_named(decimal_mark_names, value, "decimal mark").mark;
    } else if (flag == "date-order") {
        values.dates.order = find_named(date_orders, value, "date order").order;
    } else if (flag == "first-year") {
        values.dates.first_year = number(1000, 9900);
    } else if (flag == "first-month") {
        values.dates.first_month = number(1, 12);
    } else if (flag == "zone") {
        values.dates.zone = parse_zone(value);
    } else if (flag == "comment") {
        comments = comments.value_or(std::vector<std::string>{});
        comments->insert(comments->end(), value.empty() ? 0 : 1, value);
    } else if (flag.ends_with("-lines")) {
        (flag == "header-lines" ? header_lines : footer_lines) = number(0, 1'000'000);
    } else {
        (flag == "na" ? missing : columns).emplace_back(flag == "na" ? trim(value) : value);
    }
}

std::vector<ColumnChoice> read_choices(std::string_view typed) {
    std::vector<ColumnChoice> choices{{.name = std::string{typed}, .typed = std::string{typed}}};
    for (std::size_t colon = typed.rfind(':'); colon != npos; colon = typed.rfind(':')) {
        ColumnChoice choice = choices.back();
        if (!add_suffix(typed.substr(colon + 1), choice)) {
            // A date's format may have colons of its own.
            choice = choices.back();
            colon = lower(typed).find(":date=");
            if (colon == npos || !add_suffix(typed.substr(colon + 1), choice)) {
                break;
            }
        }
        typed = typed.substr(0, colon);
        choice.name = typed;
        choices.push_back(choice);
    }
    return choices;
}

bool means_whole_line(std::string_view typed) {
    return !typed.empty() && read_choices(typed).back().name.empty();
}

}  // namespace clsort
