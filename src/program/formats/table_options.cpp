#include "formats/table_options.hpp"

#include "base/text.hpp"

namespace clsort {

std::vector<ColumnChoice> read_choices(std::string_view typed) {
    std::vector<ColumnChoice> choices{{std::string{typed}}};
    for (std::size_t colon = typed.rfind(':'); colon != npos; colon = typed.rfind(':')) {
        ColumnChoice choice = choices.back();
        const std::string suffix = lower(typed.substr(colon + 1));
        if ((suffix == "asc" || suffix == "desc") && !choice.descending) {
            choice.descending = suffix == "desc";
        } else if (suffix == "text" || suffix == "nocase" || suffix == "natural") {
            choice.text = true;
            choice.nocase = choice.nocase || suffix == "nocase";
            choice.natural = choice.natural || suffix == "natural";
        } else {
            break;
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
