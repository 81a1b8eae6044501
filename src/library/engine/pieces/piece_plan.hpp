#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/request.hpp"

namespace clsort {

/// Whole segments that go to the device together, or one range that is longer than a piece.
struct Batch {
    std::uint64_t begin;
    std::uint64_t first_segment;
    Request request;
};

/// How host data that the device cannot hold is cut up.
struct PiecePlan {
    Request largest;  ///< No piece has more keys, or more segments.
    std::uint64_t scratch = 0;
    std::vector<Batch> batches;

    /// The sorts that go to the device: `largest` alone if there are no batches.
    [[nodiscard]] std::vector<Request> shapes() const;
};

/// What a device can take.
struct Room {
    std::uint64_t bytes;
    unsigned copies;  ///< How many pieces it holds at a time.
    /// The scratch that a sort needs, or nothing if the device refuses it for its size.
    std::function<std::optional<std::uint64_t>(const Request&)> scratch;
};

/// Chooses pieces that all fit, or refuses, naming both sizes. `offsets` are the request's, and are right.
PiecePlan plan_pieces(const Request& request, const std::byte* offsets, const Room& room);

}  // namespace clsort
