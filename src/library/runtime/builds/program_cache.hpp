#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "model/device_facts.hpp"

namespace clsort {

/// Compiled programs, kept on disk for drivers that keep none themselves. Nothing that goes wrong with it is an error:
/// the program is then compiled again. Threads and processes may share its folder.
class ProgramCache {
public:
    using Binary = std::vector<unsigned char>;

    /// With an empty folder it keeps nothing.
    explicit ProgramCache(std::filesystem::path folder = {}, std::uint64_t most_bytes = 256 << 20)
        : folder_{std::move(folder)}, most_bytes_{most_bytes} {}

    /// The user's cache, unless CLSORT_NO_CACHE is set.
    static ProgramCache of_user();

    /// The same, unless this device's driver has its own.
    static ProgramCache for_device(const DeviceFacts& facts);

    [[nodiscard]] bool is_on() const { return !folder_.empty(); }

    /// What was stored under exactly this key, or nothing.
    [[nodiscard]] Binary find(const std::string& key) const;

    /// It deletes the entries that were used longest ago, to stay within its size.
    void store(const std::string& key, const Binary& binary) const;

private:
    [[nodiscard]] std::filesystem::path path_for(const std::string& key) const;
    void evict() const;

    std::filesystem::path folder_;
    std::uint64_t most_bytes_;
};

}  // namespace clsort
