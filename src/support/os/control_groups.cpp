#include "os/control_groups.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

namespace clsort::os {
namespace {

using Limit = std::optional<std::uint64_t>;

/// Empty if there is no such file. Every start of the program reads these, and streams would take twice as long.
std::string text_in(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "r"), std::fclose};
    std::string text;
    for (std::array<char, 1024> block{}; file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0;) {
        text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    }
    return text;
}

/// No limit is written as "max" or -1.
Limit number_in(const std::string& text) {
    const long long number = std::strtoll(text.c_str(), nullptr, 10);
    return number > 0 ? Limit{number} : std::nullopt;
}

Limit least_of(Limit one, Limit other) {
    return one && other ? std::min(one, other) : std::max(one, other);
}

/// The least of what read(folder, is_version_2) finds in the folders of a controller's groups.
template <class Read>
Limit least_limit(const std::string& root, const std::string& controller, Read read) {
    // A line is "number:controllers:path". Version 2 names no controllers, and has those that version 1 lacks.
    const std::string groups = text_in(root + "/proc/self/cgroup");
    std::string path;
    bool is_version_2 = true;
    for (std::size_t at = groups.find(':'); at != std::string::npos; at = groups.find(':', groups.find('\n', at))) {
        const std::size_t start = groups.find(':', at + 1) + 1;
        const std::string controllers = ',' + groups.substr(at + 1, start - at - 2) + ',';
        if (is_version_2 && (controllers == ",," || controllers.find(',' + controller + ',') != std::string::npos)) {
            is_version_2 = controllers == ",,";
            path = groups.substr(start, groups.find('\n', start) - start);
        }
    }
    // In a container the path may be the host's. Then only its last ancestor exists, which is the container's group.
    const std::string mount = root + "/sys/fs/cgroup" + (is_version_2 ? "" : '/' + controller);
    Limit least;
    for (path += path.ends_with('/') ? "" : "/"; !path.empty(); path.resize(path.rfind('/') + 1)) {
        least = least_of(least, read(mount + path, is_version_2));
        path.pop_back();
    }
    return least;
}

}  // namespace

Limit group_memory_limit(const std::filesystem::path& root) {
    return least_limit(root.string(), "memory", [](const std::string& group, bool is_version_2) {
        const auto limit = [&](const char* file) { return number_in(text_in(group + file)); };
        return is_version_2 ? least_of(limit("memory.max"), limit("memory.high")) : limit("memory.limit_in_bytes");
    });
}

Limit group_core_limit(const std::filesystem::path& root) {
    return least_limit(root.string(), "cpu", [](const std::string& group, bool is_version_2) -> Limit {
        const std::string text = text_in(group + (is_version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
        const Limit quota = number_in(text);
        const Limit period =
            !quota ? quota
                   : number_in(is_version_2 ? text.substr(text.find(' ') + 1) : text_in(group + "cpu.cfs_period_us"));
        return quota && period ? Limit{(*quota + *period - 1) / *period} : std::nullopt;
    });
}

}  // namespace clsort::os
