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

}  // namespace

void append_upper_case(std::string_view text, std::string& capitals) {
    const auto to_upper = [](utf8proc_int32_t letter, void* /*data*/) { return utf8proc_toupper(letter); };
    if (is_ascii(text) || !append_mapped(text, 0, to_upper, capitals)) {
        for (const char c : text) {
            capitals += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
        }
    }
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
    const std::size_t start = letters.size();
    if (!append_mapped(text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK, nullptr,
                       letters)) {
        return false;
    }
    // Unicode does not take these letters apart.
    constexpr std::array<std::array<std::string_view, 2>, 8> joined{
        {{"ø", "o"}, {"ł", "l"}, {"đ", "d"}, {"ð", "d"}, {"ħ", "h"}, {"ı", "i"}, {"æ", "ae"}, {"œ", "oe"}}};
    for (const auto& [letter, base] : joined) {
        for (std::size_t at = start; (at = letters.find(letter, at)) != npos;) {
            letters.replace(at, letter.size(), base);
        }
    }
    return true;
}

}  // namespace clsort
