// The numbers that decide speed and never the result. Each operation keeps its own in a structure whose defaults suit
// any device, with a member for_settings(visit) that calls visit(name, field, least, most) for each.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/device_facts.hpp"

namespace clsort {

/// The local memory that a kernel may declare on NVIDIA's GPUs other than Hopper.
inline constexpr unsigned compact_local_kib = 48;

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

    template <class Visit>
    void for_settings(Visit visit) {
        visit("ptx", ptx, 0, 1);
        visit("builtins", builtins, 0, 1);
        visit("local_kib", local_kib, 0, 1024);
        visit("width", width, 0, 16);
        visit("wave_width", wave_width, 0, 32);
    }
};

/// Some operation's own numbers, after those of the settings that are for it.
template <class Own>
Own changed(Own own, const SettingList& settings) {
    for (const auto& change : settings) {
        own.for_settings([&](std::string_view name, unsigned& field, unsigned /*least*/, unsigned /*most*/) {
            field = name == change.first ? change.second : field;
        });
    }
    return own;
}

/// A number that can be changed by name.
struct Setting {
    std::string_view name;
    unsigned least;
    unsigned most;
};

template <class Own>
std::vector<Setting> settings_of() {
    std::vector<Setting> all;
    Own{}.for_settings([&](std::string_view name, unsigned& /*field*/, unsigned least, unsigned most) {
        all.push_back({name, least, most});
    });
    return all;
}

/// The device's tuning, after settings such as "split_group=512,split_items=12". Four words start afresh: "untuned"
/// has the shapes that clsort comes with, "compact" NVIDIA's features in little local memory, "portable" no vendor's
/// features or shapes, and "small" nor any large work-group.
Tuning tuning_for(const DeviceFacts& facts, std::string_view settings = {});

/// Reads settings that have values, and adds them to a list.
void add_settings(SettingList& list, std::string_view settings);

}  // namespace clsort
