#include "files/layout/table_options.hpp"

#include <utility>

#include "base/text.hpp"

namespace clsort {
namespace {

/// Returns false if this is no suffix, or does not go with those that the choice has.
bool add_suffix(std::string_view typed, ColumnChoice& choice) {
    const std::string suffix = lower(typed.substr(0, typed.find('=')));
    if (const Kind* kind = find_kind(suffix)) {
        const bool first = !choice.names_kind();
        choice.kind = kind;
        choice.argument = typed.substr(std::min(suffix.size() + 1, typed.size()));
        return first && (typed.size() == suffix.size() || kind == &date_kind || kind == &size_kind);
    }
    if (suffix == "asc" || suffix == "desc") {
        return typed.size() == suffix.size() && !std::exchange(choice.descending, suffix == "desc").has_value();
    }
    choice.text = choice.text.value_or(TextOrder{});
    return choice.kind == nullptr && choice.text->add(lower(typed));
}

}  // namespace

std::vector<ColumnChoice> read_choices(std::string_view typed) {
    std::vector<ColumnChoice> choices{{std::string{typed}}};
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
