#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/inspect.hpp"
#include "classroom/networks/network.hpp"

namespace clsort {

/// The keys on a device at one moment.
struct Snapshot {
    std::vector<std::int32_t> keys;
    std::vector<std::int32_t> values{};  ///< Of pairs: each key's index in the input.
    std::vector<bool> padding{};         ///< Which keys are, if any are.
    /// How the launch before it did something other than it should, as an edited kernel may. Mostly empty.
    std::string surprise{};
    /// The index that each key had before the launch. A key that a wrong kernel has made up, or copied, has none.
    std::vector<std::optional<std::size_t>> sources{};

    [[nodiscard]] bool is_padding(std::size_t index) const { return !padding.empty() && padding[index]; }

    /// A key as it is shown: padding as an infinity, and a value as a subscript.
    [[nodiscard]] std::string show(std::size_t index) const;

    /// The same without the value.
    [[nodiscard]] std::string show_key(std::size_t index) const;

    /// Where the key that had this index before the launch is now, unless the launch has lost it.
    [[nodiscard]] std::optional<std::size_t> destination(std::size_t source) const;
};

/// One sort, read back after every launch.
struct Recording {
    std::string device;
    std::vector<Snapshot> snapshots{};  ///< The input, and then one for each launch.
    std::optional<std::string> fault{};

    /// Adds what a launch has left. Its keys get the `expected` sources if those explain all of them. Otherwise they
    /// are matched with equal keys, and one that may have stayed has stayed.
    void add(Snapshot after, const std::vector<std::size_t>& expected);

    /// Whether a launch has brought another key to an index. Padding is no key.
    [[nodiscard]] bool moved(std::size_t step, std::size_t index) const;

    /// Sets the fault, unless the last keys are the first in order.
    void check_order(bool descending);
};

/// Of a network, which has a round for each launch.
struct Trace : Recording {
    Network network;
    std::uint64_t displaced = 0;  ///< Pairs that a stable sort would have left elsewhere.

    /// For pairs, a sentence on that.
    [[nodiscard]] std::string stability() const;
};

/// The network is that for this many keys.
Trace run_trace(Engine& engine, const Network& network, const std::vector<std::int32_t>& keys);

/// What the three launches for one digit did.
struct RadixPass {
    std::uint32_t shift;
    std::vector<std::uint32_t> digits{};   ///< Of each key before the pass.
    std::vector<std::uint32_t> counts{};   ///< The table after `histogram`.
    std::vector<std::uint32_t> offsets{};  ///< And after `prefix_sum`.
    std::vector<std::uint32_t> places{};   ///< Where those offsets send each key.
};

inline constexpr std::array<const char*, 3> radix_kernels{"histogram", "prefix_sum", "scatter"};

/// Of RadixSort.cl, with digits and chunks small enough to follow by eye.
struct RadixTrace : Recording {
    PlainRadixPlan plan;
    std::vector<RadixPass> passes{};  ///< A digit in which all keys agree has none.

    [[nodiscard]] std::string title() const;
    [[nodiscard]] std::string figures() const;

    /// "bits 2-3".
    [[nodiscard]] std::string bits(const RadixPass& pass) const;
};

RadixTrace run_radix_trace(Engine& engine, const std::vector<std::int32_t>& keys, bool descending);

/// `colour` adds a terminal's escape codes.
std::string trace_text(const Trace& trace, bool colour);
std::string trace_text(const RadixTrace& trace, bool colour);

std::string trace_json(const Trace& trace);
std::string trace_json(const RadixTrace& trace);

/// One HTML page that needs no other file.
std::string trace_page(const Trace& trace);
std::string trace_page(const RadixTrace& trace);

}  // namespace clsort
