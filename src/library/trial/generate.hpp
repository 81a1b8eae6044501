#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

#include "base/arithmetic.hpp"
#include "model/request.hpp"

namespace clsort {

/// What a distribution knows when it makes one key.
struct KeyDraw {
    KeyType type;
    std::uint64_t seed;
    std::uint64_t index;
    std::uint64_t count;
};

struct Distribution {
    std::string_view name;
    std::function<std::uint64_t(const KeyDraw&)> key;
    KeyType usual_type = i32;  ///< For when none is named.
};

/// The nine standard distributions come first, then those built to upset a radix sort, the hard ones that defeat a
/// sample, and the real kinds.
extern const std::array<Distribution, 29> distributions;
inline constexpr std::size_t standard_distributions = 9;
inline constexpr std::size_t first_hard_distribution = 15;
inline constexpr std::size_t first_real_distribution = 21;

/// The same seed gives the same keys on every machine. Value i is i, so a result shows where each key
/// came from; an 8-byte value repeats that in its high half. Results start as all ones. A gather's keys
/// are brought into range, further keys have other seeds, ranks are evenly spaced within the mean length of a segment,
/// and all keys are alive. Offsets are left for the caller to set.
HostData generate(const Request& request, const Distribution& distribution, std::uint64_t seed);

/// Offsets, of the narrowest type, for segments of `length` keys; the last may be shorter. A length of 0
/// gives a power law from 1 to 2^20, in which each doubling of the length holds about as many keys.
HostArray generate_offsets(std::uint64_t count, std::uint64_t length, std::uint64_t seed);

}  // namespace clsort
