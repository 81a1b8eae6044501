#include "ops/tuning.hpp"

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "ops/meetings.hpp"
#include "ops/operation.hpp"

namespace clsort {
namespace {

Tuning tuning_of(Family family) {
    Tuning tuning{family};
    if (family != Family::portable) {
        tuning.ptx = 1;
        tuning.local_kib = family == Family::compact ? compact_local_kib : 99;
    }
    return tuning;
}

Tuning own_tuning(const DeviceFacts& facts) {
    const Family nvidia = facts.nvidia_major == 9 ? Family::hopper : Family::compact;
    Tuning tuning = tuning_of(facts.nvidia_major >= 8 ? nvidia : Family::portable);
    // AMD lets one group take all of a compute unit's local memory, which leaves no other to run while it waits.
    if (facts.is_gpu_of("Advanced Micro Devices") || facts.is_gpu_of("AMD")) {
        tuning.local_kib = static_cast<unsigned>(std::min<std::uint64_t>(facts.local_bytes >> 10, 32));
    }
    tuning.builtins = facts.kind == DeviceKind::cpu ? 1 : 0;
    return tuning;
}

std::pair<std::string_view, unsigned> read_change(const std::string& text) {
    static const std::vector<Setting> settable = [] {
        std::vector<Setting> all = settings_of<Tuning>();
        std::ranges::copy(settings_of<MeetingTuning>(), std::back_inserter(all));
        for (const Operation* operation : operations()) {
            const std::vector<Setting> own =
                operation->settings != nullptr ? operation->settings() : std::vector<Setting>{};
            all.insert(all.end(), own.begin(), own.end());
        }
        return all;
    }();
    const auto parts = split(text, "=");
    const Setting& setting = find_named(settable, parts.front(), "tuning setting");
    const auto value = parts.size() == 2 ? parse_unsigned(parts.back()) : std::nullopt;
    if (!value || *value < setting.least || *value > setting.most) {
        throw Error{Fault::usage, "{} takes a number from {} to {}, not {}", setting.name, setting.least, setting.most,
                    quote(text)};
    }
    return {setting.name, static_cast<unsigned>(*value)};
}

}  // namespace

Tuning tuning_for(const DeviceFacts& facts, std::string_view settings) {
    Tuning tuning = own_tuning(facts);
    for (const std::string& text : split(settings, ",")) {
        if (text == "portable" || text == "small" || text == "compact") {
            tuning = tuning_of(text == "compact" ? Family::compact : Family::portable);
            tuning.most_group = text == "small" ? small_group : tuning.most_group;
        } else if (!text.empty()) {
            tuning.changes.push_back(read_change(text));
        }
    }
    return tuning.changed(tuning);
}

}  // namespace clsort
