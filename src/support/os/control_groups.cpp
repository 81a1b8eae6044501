#include "os/control_groups.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace clsort::os {
namespace {

using Limit = std::optional<std::uint64_t>;

/// The least of what read(folder) finds in the folders of a controller's groups.
template <class Read>
Limit least_limit(const std::filesystem::path& root, const std::string& controller, Read read) {
    Limit least;
    std::ifstream groups{root / "proc/self/cgroup"};
    // A line is "number:controllers:path". Version 2 names no controllers.
    for (std::string number, controllers, path;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
            continue;
        }
        // In a container the path may be the host's. Then only its last ancestor exists, which is the container's
        // group.
        const std::filesystem::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
        for (auto group = std::filesystem::path{path}.relative_path();; group = group.parent_path()) {
            if (const Limit limit = read(mount / group)) {
                least = std::min(*limit, least.value_or(*limit));
            }
            if (group.empty()) {
                break;
            }
        }
    }
    return least;
}

}  // namespace

Limit group_memory_limit(const std::filesystem::path& root) {
    return least_limit(root, "memory", [](const std::filesystem::path& group) -> Limit {
        Limit least;
        for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
            if (std::uint64_t bytes = 0; std::ifstream{group / file} >> bytes) {
                least = std::min(bytes, least.value_or(bytes));
            }
        }
        return least;
    });
}

Limit group_core_limit(const std::filesystem::path& root) {
    return least_limit(root, "cpu", [](const std::filesystem::path& group) -> Limit {
        std::int64_t quota = 0;
        std::int64_t period = 0;
        if (!(std::ifstream{group / "cpu.max"} >> quota >> period)) {
            std::ifstream{group / "cpu.cfs_quota_us"} >> quota;
            std::ifstream{group / "cpu.cfs_period_us"} >> period;
        }
        return quota > 0 && period > 0 ? Limit{(quota + period - 1) / period} : std::nullopt;
    });
}

}  // namespace clsort::os
