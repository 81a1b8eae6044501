// Decides between two delimiters that both give the rows their wanted columns, by number.
#pragma once

#include "files/layout/delimiter.hpp"

namespace clsort {

/// Whether each row starts as those of /etc/passwd do, with a colon that is no part of a time or an address.
bool starts_with_colons(std::string_view text, const Sample& sample);

/// Whether `rival` is shown to be right, and not `best`. Throws if neither is, and their keys differ.
bool prefers_rival(std::string_view text, const Sample& best, const Sample& rival, const Wanted& wanted);

}  // namespace clsort
