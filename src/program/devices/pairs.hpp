// The key/value form of the int4 bitonic kernel. Each key's value is its index in the input, padding included.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "api/inspect.hpp"
#include "devices/measure/trial.hpp"

namespace clsort {

using Ints = std::span<const std::int32_t>;

/// Refuses a network that has no key/value form.
void check_has_pairs(const Method& method);

/// Tells of a value that is lost or doubled, or that has left its key.
std::optional<std::string> find_pair_fault(Ints input, Ints keys, Ints values);

/// How many of the first `count` input keys are not where a stable sort would have put them.
std::uint64_t count_displaced(Ints keys, Ints values, std::uint64_t count);

/// It takes generated pairs. Its result has equal keys put back in order, and its notes say how many were not.
Contender bitonic_pairs_contender(Engine& engine, const Method& method);

}  // namespace clsort
