#include <algorithm>

#include "base/text.hpp"
#include "classroom/traces/trace.hpp"
#include "devices/check.hpp"

namespace clsort {
namespace {

HostData as_host_data(const std::vector<std::int32_t>& keys) {
    HostData data{{keys.size(), sizeof(std::int32_t)}};
    std::ranges::copy(keys, data.keys.as<std::int32_t>());
    return data;
}

}  // namespace

std::string Snapshot::show(std::size_t index) const {
    if (is_padding(index)) {
        return keys[index] < 0 ? "-∞" : "∞";
    }
    constexpr std::array subscripts{"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};
    std::string text = std::to_string(keys[index]);
    for (const char c : values.empty() ? "" : std::to_string(values[index])) {
        text += is_digit(c) ? subscripts.at(c - '0') : "₋";
    }
    return text;
}

bool Recording::moved(std::size_t step, std::size_t index) const {
    if (!snapshots[step].arrived.empty()) {
        return snapshots[step].arrived[index];
    }
    return step > 0 && snapshots[step].show(index) != snapshots[step - 1].show(index);
}

void Recording::check_order(bool descending) {
    const HostData input = as_host_data(snapshots.front().keys);
    fault = Checker{{i32, input.keys.size(), descending}, input}.find_fault(as_host_data(snapshots.back().keys));
}

}  // namespace clsort
