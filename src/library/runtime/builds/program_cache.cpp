// An entry is one file: a line with the checksum of the rest, then the whole key, a zero byte, and the binary.
#include "runtime/builds/program_cache.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <tuple>

#include "base/text.hpp"
#include "os/file.hpp"
#include "os/system.hpp"

namespace clsort {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_ending = ".program";
constexpr std::size_t digest_size = 16;

std::string digest(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

}  // namespace

ProgramCache ProgramCache::of_user() {
    const fs::path base = os::environment("CLSORT_NO_CACHE").empty() ? os::user_cache_folder() : "";
    return ProgramCache{base.is_absolute() ? base / "clsort" : ""};
}

ProgramCache ProgramCache::for_device(const DeviceFacts& facts) {
    return facts.compiles_natively || facts.nvidia_major > 0 || facts.simulated ? ProgramCache{} : of_user();
}

fs::path ProgramCache::path_for(const std::string& key) const {
    return folder_ / digest(key).append(entry_ending);
}

ProgramCache::Binary ProgramCache::find(const std::string& key) const {
    std::error_code ignored;
    const fs::path path = path_for(key);
    // A binary runs with the user's rights, so no one else may have been able to put it there.
    if (!is_on() || !os::is_private(folder_) || fs::file_size(path, ignored) > most_bytes_) {
        return {};
    }
    std::ostringstream contents;
    contents << std::ifstream{path, std::ios::binary}.rdbuf();
    const std::string_view entry = contents.view();
    const std::string_view body = entry.substr(std::min(entry.size(), digest_size + 1));
    if (!entry.starts_with(digest(body)) || !body.starts_with(key + '\0')) {
        return {};
    }
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return {body.begin() + static_cast<std::ptrdiff_t>(key.size()) + 1, body.end()};
}

void ProgramCache::store(const std::string& key, const Binary& binary) const {
    std::error_code failed;
    if (!is_on() || binary.empty()) {
        return;
    }
    if (fs::create_directories(folder_, failed)) {
        fs::permissions(folder_, fs::perms::owner_all, failed);
    }
    if (!os::is_private(folder_)) {
        return;
    }
    const std::string body = (key + '\0').append(binary.begin(), binary.end());
    const fs::path draft = path_for(fmt::format("{} {}", std::random_device{}(), key));
    std::ofstream stream{draft, std::ios::binary};
    stream << digest(body) << '\n' << body;
    stream.close();
    if (stream) {
        fs::rename(draft, path_for(key), failed);
    }
    fs::remove(draft, failed);
    evict();
}

void ProgramCache::evict() const {
    std::error_code ignored;
    std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> entries;
    for (fs::directory_iterator at{folder_, ignored}; at != fs::directory_iterator{}; at.increment(ignored)) {
        if (at->path().extension() == entry_ending) {
            entries.emplace_back(at->last_write_time(ignored), at->file_size(ignored), at->path());
        }
    }
    std::ranges::sort(entries, std::greater{});
    std::uint64_t room = most_bytes_;
    for (const auto& [used, bytes, path] : entries) {
        if (bytes <= room) {
            room -= bytes;
        } else {
            fs::remove(path, ignored);
        }
    }
}

}  // namespace clsort
