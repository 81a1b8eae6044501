#pragma once

#include <optional>

#include "model/request.hpp"

namespace clsort {

/// The rank that a caller's rank or quantile means among this many keys. Nothing if it is out of range, or there are
/// none.
std::optional<std::uint64_t> rank_in(const Request& request, std::uint64_t wanted, std::uint64_t size);

void ranks_on_host(const Request& request, const HostPointers& data);

}  // namespace clsort
