#include "terminal/terminal.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"

namespace clsort {
namespace {

/// Calls visit(bytes, code point) for each character. A byte that is not UTF-8 stands for itself, as in Latin-1.
template <class Visit>
void for_characters(std::string_view text, Visit visit) {
    while (!text.empty()) {
        utf8proc_int32_t point = 0;
        const auto size =
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
        const std::string_view bytes = text.substr(0, size > 0 ? size : 1);
        visit(bytes, size > 0 ? point : static_cast<unsigned char>(text[0]));
        text.remove_prefix(bytes.size());
    }
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    for_characters(text, [&](std::string_view bytes, utf8proc_int32_t point) {
        const bool control = utf8proc_category(point) == UTF8PROC_CATEGORY_CC && point != '\n' && point != '\t';
        for (const char c : bytes) {
            result += control ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c)) : std::string{c};
        }
    });
    return result;
}

void tell(std::string_view line) {
    std::fputs((printable(line) + '\n').c_str(), stderr);
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    bool in_colour = false;
    for_characters(text, [&](std::string_view /*bytes*/, utf8proc_int32_t point) {
        in_colour = in_colour || point == '\033';
        width += in_colour ? 0 : utf8proc_charwidth(point);
        in_colour = in_colour && point != 'm';
    });
    return width;
}

std::string wrap(std::string lead, std::string_view words, std::size_t indent) {
    std::string text;
    std::string line = std::move(lead);
    line.resize(std::max(line.size(), indent), ' ');
    for (const std::string& word : split(words, " ")) {
        if (line.size() + word.size() > 100) {
            text += line.substr(0, line.size() - 1) + '\n';
            line.assign(indent, ' ');
        }
        line += word + ' ';
    }
    line.back() = '\n';
    return text + line;
}

}  // namespace clsort
