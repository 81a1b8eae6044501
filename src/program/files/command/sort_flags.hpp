#pragma once

#include "base/algorithm.hpp"
#include "cli/flags.hpp"
#include "files/io/allowance.hpp"
#include "files/key_sorter.hpp"
#include "files/layout/table_options.hpp"

namespace clsort {

/// The flags of `clsort sort`, checked before any file is read.
struct SortJob {
    std::vector<std::string> paths;
    std::optional<std::string_view> format;
    TableOptions table;
    SortOptions wanted;
    Algorithm algorithm;
    std::string algorithm_name;
    std::int64_t axis = -1;
    std::string encoding{};
    Allowance allowed{};
    bool check = false;
    bool explain = false;
    bool verify = false;
    std::string platform{}, device_type{}, device{};
    std::uint64_t device_memory = 0;  ///< 0 for no cap.

    [[nodiscard]] bool sorts() const { return !check && !explain; }
};

std::vector<Flag> sort_flags();
SortJob read_sort_job(const Arguments& arguments);

/// Refuses a flag that means nothing for this format.
void check_flags_apply(const Arguments& arguments, std::string_view format);

// In gnu_flags.cpp.

/// Flags of GNU sort that are only recognised, for refuse_gnu_flags().
std::vector<Flag> gnu_flags();

/// Refuses those, and -k and -t as GNU sort means them. It says what to write, if something here means the same.
void refuse_gnu_flags(const Arguments& arguments);

/// Refuses -c FILE and -d FILE, which take no value in GNU sort. It is for when they could not have been ours.
void refuse_file_as_value(const Arguments& arguments);

/// What -n, -V and the like stand for, as in ":num".
std::string suffix_of_gnu_flags(const Arguments& arguments);

// In file_names.cpp.

/// The format of a file that starts so, unless --format has named it.
std::string_view guess_format(const SortJob& job, const std::string& path, std::string_view head);

/// The job's options, with what the format and the file's name add.
TableOptions table_options_for(const SortJob& job, const std::string& path, std::string_view format);

/// Refuses a name for the result that promises another format than it will have.
void check_output_name(const std::string& output, std::string_view format, const SortJob& job);

}  // namespace clsort
