// Letter case, accents and classes of characters, as Unicode defines them.
#pragma once

#include <string>
#include <string_view>

namespace clsort {

bool is_utf8(std::string_view text);

/// For a message about text that had to be understood.
inline constexpr std::string_view not_utf8 =
    "is not UTF-8; --encoding names the file's encoding, such as --encoding WINDOWS-1252 for Excel's western one";

/// The first character if its general category starts so, as "L" does for letters and "Sc" for currency signs.
/// A byte that is not UTF-8 is a symbol.
std::string_view first_if_in(std::string_view text, std::string_view category);

/// Appends the text in capitals. Returns false if it is not UTF-8.
bool append_upper_case(std::string_view text, std::string& capitals);

/// For comparing names in any letter case.
std::string fold_case(std::string_view text);

/// Appends the text in small letters without accents. Returns false if it is not UTF-8.
bool append_base_letters(std::string_view text, std::string& letters);

}  // namespace clsort
