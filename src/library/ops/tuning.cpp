#include "ops/tuning.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"

namespace clsort {
namespace {

Tuning tuning_of(Family family) {
    Tuning tuning{family};
    if (family == Family::compact || family == Family::hopper) {
        tuning.ptx = 1;
        tuning.local_kib = family == Family::compact ? compact_local_kib : hopper_local_kib;
    }
    return tuning;
}

Family family_of(const DeviceFacts& facts) {
    if (facts.nvidia_major >= 8) {
        return facts.nvidia_major == 9 ? Family::hopper : Family::compact;
    }
    if (facts.is_gpu_of("Advanced Micro Devices") || facts.is_gpu_of("AMD")) {
        return Family::amd;
    }
    if (facts.is_gpu_of("Intel")) {
        return Family::intel;
    }
    return facts.local_is_global ? Family::cached : Family::portable;
}

Tuning own_tuning(const DeviceFacts& facts) {
    Tuning tuning = tuning_of(family_of(facts));
    tuning.builtins = facts.kind == DeviceKind::cpu ? 1 : 0;
    return tuning;
}

void change(Tuning& tuning, const Tunable& by) {
    tuning.ptx = by.setting("ptx", tuning.ptx, 0, 1);
    tuning.builtins = by.setting("builtins", tuning.builtins, 0, 1);
    tuning.local_kib = by.setting("local_kib", tuning.local_kib, 0, 1024);
    tuning.width = by.setting("width", 0, 0, 16);
    tuning.wave_width = by.setting("wave_width", 0, 0, 32);
}

}  // namespace

unsigned Tunable::setting(std::string_view name, unsigned usual, unsigned least, unsigned most) const {
    if (known != nullptr) {
        known->push_back({name, least, most});
    }
    for (const SettingList* list : lists) {
        for (std::size_t i = 0; list != nullptr && i < list->size(); ++i) {
            usual = (*list)[i].first == name ? (*list)[i].second : usual;
        }
    }
    return usual;
}

std::vector<Setting> shared_settings() {
    std::vector<Setting> all;
    Tuning any;
    change(any, {.known = &all});
    return all;
}

SettingList read_settings(std::string_view settings, SettingList list) {
    for (const std::string& text : split(settings, ",")) {
        const auto parts = split(text, "=");
        const auto value = parts.size() == 2 ? parse_unsigned(parts.back()) : std::nullopt;
        if (value && *value <= std::numeric_limits<unsigned>::max()) {
            list.emplace_back(lower(parts.front()), static_cast<unsigned>(*value));
        } else if (!text.empty()) {
            throw Failure{Fault::usage,
                          "a tuning is untuned, compact, portable, small or settings such as max_fan=256, not {}",
                          quote(text)};
        }
    }
    return list;
}

void check_against(const std::vector<Setting>& known, const SettingList& list) {
    for (const auto& [name, value] : list) {
        if (const Setting& setting = find_named(known, name, "tuning setting");
            value < setting.least || value > setting.most) {
            throw Failure{Fault::usage, "{} takes a number from {} to {}, not {}", name, setting.least, setting.most,
                          value};
        }
    }
}

Tuning tuning_for(const DeviceFacts& facts, std::string_view settings) {
    Tuning tuning = own_tuning(facts);
    std::ranges::transform(facts.tuned_rows, tuning.tuned_rows.begin(),
                           [](const auto& row) { return read_settings(row); });
    for (const std::string& text : split(settings, ",")) {
        if (text == "portable" || text == "small" || text == "compact") {
            tuning = tuning_of(text == "compact" ? Family::compact : Family::portable);
            tuning.most_group = text == "small" ? small_group : tuning.most_group;
        } else if (text == "untuned") {
            tuning = own_tuning(facts);
        } else {
            tuning.changes = read_settings(text, tuning.changes);
        }
    }
    change(tuning, {{&tuning.changes}});
    return tuning;
}

}  // namespace clsort
