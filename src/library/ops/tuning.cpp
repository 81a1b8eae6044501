#include "ops/tuning.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"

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

std::pair<std::string, unsigned> read_change(const std::string& text) {
    const auto parts = split(text, "=");
    const auto value = parts.size() == 2 ? parse_unsigned(parts.back()) : std::nullopt;
    if (!value || *value > std::numeric_limits<unsigned>::max()) {
        throw Failure{Fault::usage, "a tuning is compact, portable, small or settings such as max_fan=256, not {}",
                      quote(text)};
    }
    return {lower(parts.front()), static_cast<unsigned>(*value)};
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
