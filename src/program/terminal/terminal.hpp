// Text as a terminal shows it.
#pragma once

#include <string>
#include <string_view>

namespace clsort {

/// Escapes what a terminal would act on, but for line ends and tabs.
std::string printable(std::string_view text);

/// Writes a line to standard error, printable. If that is closed or full, the line is lost and the program goes on.
void tell(std::string_view line);

/// The columns that UTF-8 text takes on a terminal, without its codes for colour.
std::size_t display_width(std::string_view text);

/// Lines of up to 100 columns, with the words from column `indent` on. The first starts with `lead`.
std::string wrap(std::string lead, std::string_view words, std::size_t indent);

}  // namespace clsort
