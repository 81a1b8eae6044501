#include "files/cells/letters.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace clsort {
namespace {

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

/// Removes the first character, or else one byte that is not UTF-8, for which it returns a negative code.
utf8proc_int32_t take_character(std::string_view& text) {
    utf8proc_int32_t code = -1;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    text.remove_prefix(text.empty() ? 0 : std::max<std::ptrdiff_t>(size, 1));
    return code;
}

/// Returns false, and appends nothing, if the text is not UTF-8.
bool append_mapped(std::string_view text, unsigned options, utf8proc_custom_func change, std::string& result) {
    utf8proc_uint8_t* mapped = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                            static_cast<utf8proc_option_t>(options), change, nullptr);
    const std::unique_ptr<void, void (*)(void*)> owner{mapped, std::free};
    if (size >= 0) {
        result.append(reinterpret_cast<const char*>(mapped), size);
    }
    return size >= 0;
}

/// The other marks are the vowels of India's and Southeast Asia's scripts, and the sign that there is none.
bool is_accent(utf8proc_int32_t code) {
    const int place = utf8proc_get_property(code)->combining_class;
    return place != 0 && place != 9 && (place < 84 || place > 132 || place == 107 || place == 122);
}

}  // namespace

bool is_utf8(std::string_view text) {
    std::string ignored;
    return append_mapped(text, 0, nullptr, ignored);
}

std::string_view first_if_in(std::string_view text, std::string_view category) {
    std::string_view rest = text;
    const utf8proc_int32_t code = take_character(rest);
    const bool is_in = std::string_view{code < 0 ? "So" : utf8proc_category_string(code)}.starts_with(category);
    return text.substr(0, is_in ? text.size() - rest.size() : 0);
}

bool append_upper_case(std::string_view text, std::string& capitals) {
    if (!is_ascii(text)) {
        return append_mapped(
            text, 0, [](auto letter, void* /*data*/) { return utf8proc_toupper(letter); }, capitals);
    }
    for (const char c : text) {
        capitals += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    return true;
}

std::string fold_case(std::string_view text) {
    std::string folded;
    const bool mapped = !is_ascii(text) && append_mapped(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD, nullptr, folded);
    return mapped ? folded : lower(text);
}

bool append_base_letters(std::string_view text, std::string& letters) {
    if (is_ascii(text)) {
        letters += lower(text);
        return true;
    }
    std::string parts;
    const bool mapped = append_mapped(text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD, nullptr, parts);
    // Letters whose codes do not give their places. A byte above UTF-8's puts one after all that start as it does.
    static const std::vector<std::string> placed = split(
        "ø o ł l đ d ð d ħ h ı i æ ae œ oe ґ г\xFE ђ д\xFE є е\xFE ѕ з\xFE і\u0308 и\xFC і и\xFB и\u0306 и\xFD ј и\xFE "
        "љ л\xFE њ н\xFE ћ т\xFE у\u0306 у\xFE џ ч\xFE",
        " ");
    for (std::string_view rest = parts; !rest.empty();) {
        std::size_t odd = (rest[0] & 0x80) == 0 ? placed.size() : 0;
        while (odd < placed.size() && !rest.starts_with(placed[odd])) {
            odd += 2;
        }
        if (odd < placed.size()) {
            letters += placed[odd + 1];
            rest.remove_prefix(placed[odd].size());
        } else if (const std::string_view start = rest; !is_accent(take_character(rest))) {
            letters += start.substr(0, start.size() - rest.size());
        }
    }
    return mapped;
}

}  // namespace clsort
