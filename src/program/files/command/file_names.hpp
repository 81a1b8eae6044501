// What the names of the files of `clsort sort` say of their formats.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "files/command/sort_flags.hpp"

namespace clsort {

/// The format of a file that starts so, unless --format has named it.
std::string_view guess_format(const SortJob& job, const std::string& path, std::string_view head);

/// The job's options, with what the format and the file's name add.
TableOptions table_options_for(const SortJob& job, const std::string& path, std::string_view format);

/// Refuses a name for the result that promises another format than it will have.
void check_output_name(const std::string& output, std::string_view format, const SortJob& job);

}  // namespace clsort
