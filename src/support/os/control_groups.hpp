// The limits that Linux's control groups, of either version, put on this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace clsort::os {

/// Each is the least limit of the process's own group and of the groups above it. `root` holds proc/ and sys/.
std::optional<std::uint64_t> group_memory_limit(const std::filesystem::path& root = "/");
/// The quota of processor time, in cores, rounded up.
std::optional<std::uint64_t> group_core_limit(const std::filesystem::path& root = "/");

}  // namespace clsort::os
