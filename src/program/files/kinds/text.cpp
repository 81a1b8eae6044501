#include "files/kinds/text.hpp"

#include <fmt/format.h>

#include "files/cells/collation.hpp"
#include "files/cells/letters.hpp"

namespace clsort {

bool TextOrder::add(std::string_view suffix) {
    nocase = nocase || suffix == "nocase";
    natural = natural || suffix == "natural";
    alphabetic = alphabetic || suffix == "alphabetic";
    return suffix == "text" || suffix == "nocase" || suffix == "natural" || suffix == "alphabetic";
}

std::string TextOrder::describe() const {
    return fmt::format("text{}{}{}", nocase ? ", in any letter case" : "", natural ? ", with its numbers by value" : "",
                       alphabetic ? ", by its base letters" : (natural ? "" : ", in byte order"));
}

std::optional<std::string_view> TextRewriter::operator()(std::string_view text) {
    if (order_.nocase) {
        capitals_.clear();
        if (!append_upper_case(text, capitals_)) {
            return std::nullopt;
        }
        text = capitals_;
    }
    if (order_.alphabetic) {
        letters_.clear();
        if (!append_base_letters(text, letters_)) {
            return std::nullopt;
        }
        // Accents and case decide only between words that have the same letters.
        text = letters_.append(1, '\0').append(text);
    }
    if (order_.natural) {
        numbered_.clear();
        append_natural(text, numbered_);
        text = numbered_;
    }
    return text;
}

}  // namespace clsort
