// Letter case and accents, as Unicode defines them.
#pragma once

#include <string>
#include <string_view>

namespace clsort {

/// Appends the text in capitals. If it is not UTF-8, only its ASCII letters change.
void append_upper_case(std::string_view text, std::string& capitals);

/// For comparing names in any letter case.
std::string fold_case(std::string_view text);

/// Appends the text in small letters without accents. Returns false if it is not UTF-8.
bool append_base_letters(std::string_view text, std::string& letters);

}  // namespace clsort
