// The flags that several commands have, and how they are read.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "devices/calls.hpp"

namespace clsort {

Flag distribution_flag();
Flag pairs_flag();
Flag seed_flag();
Flag repeat_flag();
Flag kernel_dir_flag();
Flag json_flag();
Flag csv_flag();

/// The flags of the commands that generate keys and time sorts, around their own.
std::vector<Flag> with_timing_flags(const std::vector<Flag>& own);

/// The algorithms that -a names, or else those in `fallback`.
std::vector<Method> read_methods(const Arguments& arguments, const std::string& fallback);
Method read_one_method(const Arguments& arguments, const std::string& fallback);

/// A count such as 1024, 2^10 or 1K, from `least` to `most`.
std::optional<std::uint64_t> read_count(const Arguments& arguments, const std::string& name, std::uint64_t least,
                                        std::uint64_t most);

/// The entries of `table` that a flag lists. "all" stands for the first `all` of them.
template <class Table>
auto read_named(const Arguments& arguments, const std::string& flag, const Table& table, const std::string& fallback,
                std::size_t all) {
    std::vector<typename Table::value_type> chosen;
    for (const std::string& name : arguments.list(flag, fallback)) {
        if (lower(name) == "all") {
            chosen.insert(chosen.end(), table.begin(), table.begin() + all);
        } else {
            chosen.push_back(find_named(table, name, flag));
        }
    }
    return chosen;
}

/// --device-memory, as a Method has it.
std::uint64_t read_memory_limit(const Arguments& arguments);

const Distribution& read_distribution(const Arguments& arguments);
std::uint64_t read_seed(const Arguments& arguments);
std::optional<unsigned> read_repeats(const Arguments& arguments);
std::optional<unsigned> read_local_size(const Arguments& arguments);

/// Whether neither --json nor --csv is given. Refuses both.
bool wants_table(const Arguments& arguments);

/// Refuses a size of which the machine's memory would not hold this many copies: at least an input and a result.
void check_size(const Request& request, unsigned copies = 2);

/// Opens the device that the flags choose. Null if there is no such flag and no method needs a device.
OwnedSorter open_sorter(const Arguments& arguments, const std::vector<Method>& methods = {Method{}});

/// For run_program(): what OpenCL's own exceptions mean.
std::optional<std::string> describe_opencl_failure(const std::exception& failure);

/// "NAME", and "NAME (gpu, PLATFORM)"; or "host" without a sorter.
std::string device_name(const clsort_sorter* sorter);
std::string describe_device(const clsort_sorter* sorter);

}  // namespace clsort
