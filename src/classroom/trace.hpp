#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/sorter.hpp"
#include "classroom/network.hpp"

namespace clsort {

/// The keys on a device at one moment.
struct Snapshot {
    std::vector<std::int32_t> keys;
    /// How the launch before it did something other than its comparators, as an edited kernel may. Mostly empty.
    std::string surprise{};
};

/// One sort by the classic kernels, read back after every launch.
struct Trace {
    Network network;
    std::string device;
    std::vector<Snapshot> snapshots{};  ///< The input, and then one for each of the network's rounds.
    std::optional<std::string> fault{};

    [[nodiscard]] bool moved(std::size_t step, std::size_t index) const {
        return step > 0 && snapshots[step].keys[index] != snapshots[step - 1].keys[index];
    }

    /// Whether a key is padding. If a real key has the same value, none counts as that.
    [[nodiscard]] bool is_padding(std::int32_t key) const;

    /// A key as it is shown: padding as an infinity.
    [[nodiscard]] std::string show(std::int32_t key) const;
};

/// The network is that for this many keys.
Trace run_trace(clsort_sorter& sorter, const Network& network, const std::vector<std::int32_t>& keys);

/// The arrays, and a table of what each work-item compares. `colour` adds a terminal's escape codes.
std::string trace_text(const Trace& trace, bool colour);

std::string trace_json(const Trace& trace);

/// One HTML page that needs no other file.
std::string trace_page(const Trace& trace);

}  // namespace clsort
