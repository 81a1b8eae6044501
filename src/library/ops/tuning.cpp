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
        tuning.local_kib = family == Family::compact ? compact_local_kib : 99;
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

}  // namespace

void add_settings(SettingList& list, std::string_view settings) {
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
}

Tuning tuning_for(const DeviceFacts& facts, std::string_view settings) {
    Tuning tuning = own_tuning(facts);
    for (std::size_t row = 0; row < facts.tuned_rows.size(); ++row) {
        add_settings(tuning.tuned_rows[row], facts.tuned_rows[row]);
    }
    for (const std::string& text : split(settings, ",")) {
        if (text == "portable" || text == "small" || text == "compact") {
            tuning = tuning_of(text == "compact" ? Family::compact : Family::portable);
            tuning.most_group = text == "small" ? small_group : tuning.most_group;
        } else if (text == "untuned") {
            tuning = own_tuning(facts);
        } else {
            add_settings(tuning.changes, text);
        }
    }
    return changed(tuning, tuning.changes);
}

}  // namespace clsort
