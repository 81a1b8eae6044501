// Paths and UTF-8. On Windows, std::filesystem's own conversions would use a code page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clsort::os {

inline std::filesystem::path path_of(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

inline std::string text_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

}  // namespace clsort::os
