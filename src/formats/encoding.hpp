#pragma once

#include <string>
#include <string_view>

#include "formats/input.hpp"

namespace clsort {

/// iconv's name for the UTF-16 or UTF-32 that a text starts in. Null for any superset of ASCII, which is read as it
/// is. Refuses what is not text.
const char* detect_wide_encoding(std::string_view head);

/// These keep a byte-order mark, so one undoes the other byte for byte.
Bytes to_utf8(std::string_view text, const char* encoding);
std::string from_utf8(std::string_view text, const char* encoding);

/// For comparing names in any letter case, whether they are in UTF-8 or in Windows-1252.
std::wstring fold_case(std::string_view text);

}  // namespace clsort
