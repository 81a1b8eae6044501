// The numbers that decide speed and never the result.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/device_facts.hpp"

namespace clsort {

/// The local memory that a kernel may declare on NVIDIA's GPUs other than Hopper.
inline constexpr unsigned compact_local_kib = 48;
inline constexpr unsigned hopper_local_kib = 99;

/// A work-group that drivers which refuse larger ones still launch.
inline constexpr unsigned small_group = 64;

/// Devices that get the same tuning.
enum class Family {
    portable,
    compact,  ///< NVIDIA's, from compute capability 8 on, which brought the warp instructions.
    hopper,   ///< At compute capability 9, kernels may declare more local memory than the driver reports.
    amd,
    intel,
    cached,  ///< GPUs whose local memory is main memory, such as Mali.
};

/// Settings, by name.
using SettingList = std::vector<std::pair<std::string, unsigned>>;

/// What all operations share.
struct Tuning {
    Family family = Family::portable;
    unsigned most_group = ~0U;
    unsigned ptx = 0;         ///< Use NVIDIA's warp instructions, prefetches and register caps.
    unsigned builtins = 0;    ///< Use Clang's prefetch and attributes on a CPU.
    unsigned local_kib = 0;   ///< Local memory to use, if not what the driver reports.
    unsigned width = 0;       ///< Vector lanes on a CPU, if not the device's own.
    unsigned wave_width = 0;  ///< The lanes that kernels rank by, if not those of the built kernel.
    SettingList changes{};
    std::array<SettingList, 4> tuned_rows{};  ///< What `clsort tune` has found, for each entry_class().
};

/// A number that can be changed by name.
struct Setting {
    std::string_view name;
    unsigned least;
    unsigned most;
};

/// Each operation keeps its own numbers in a structure that derives from this, and gives each its value by setting().
/// The usual values suit any device.
struct Tunable {
    std::array<const SettingList*, 3> lists{};  ///< The later go before the earlier. They count only while it is made.
    std::vector<Setting>* known = nullptr;      ///< If not null, it gets each setting.

    [[nodiscard]] unsigned setting(std::string_view name, unsigned usual, unsigned least, unsigned most) const;
};

template <class Own>
std::vector<Setting> settings_of() {
    std::vector<Setting> all;
    static_cast<void>(Own{{.known = &all}});
    return all;
}

/// Those of Tuning itself.
std::vector<Setting> shared_settings();

/// The device's tuning, after settings such as "carve_group=512,carve_items=12". Four words start afresh: "untuned"
/// has the shapes that clsort comes with, "compact" NVIDIA's features in little local memory, "portable" no vendor's
/// features or shapes, and "small" nor any large work-group.
Tuning tuning_for(const DeviceFacts& facts, std::string_view settings = {});

/// Throws unless each of the list is known, and in its range.
void check_against(const std::vector<Setting>& known, const SettingList& list);

/// Reads settings that have values, after those of a list.
SettingList read_settings(std::string_view settings, SettingList list = {});

}  // namespace clsort
