#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "api/sorter.hpp"
#include "cli/flags.hpp"
#include "runtime/devices.hpp"

namespace clsort {

/// -p, -t and -d, followed by `others`.
std::vector<Flag> with_device_flags(const std::vector<Flag>& others);

/// The flags of the commands that generate keys and time sorts, followed by `others`.
std::vector<Flag> with_timing_flags(const std::vector<Flag>& others);

/// The algorithms that -a names, or else those in `fallback`.
std::vector<Method> read_methods(const Arguments& arguments, const std::string& fallback);

/// --device-memory, as a Method has it.
std::uint64_t read_memory_limit(const Arguments& arguments);

std::uint64_t read_seed(const Arguments& arguments);
std::optional<unsigned> read_repeats(const Arguments& arguments);

/// Refuses a size whose input, result and checking would not fit the machine's memory.
void check_host_memory(const Request& request);

/// Opens the device that the flags choose. Null if there is no such flag and no method needs a device.
std::unique_ptr<clsort_sorter> open_sorter(const Arguments& arguments, const std::vector<Method>& methods);

/// "NAME (gpu, PLATFORM)", or "host" without a sorter.
std::string describe_device(const clsort_sorter* sorter);

}  // namespace clsort
