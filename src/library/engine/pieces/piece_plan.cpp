#include "engine/pieces/piece_plan.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "jobs/job.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t least_piece = 1024;

/// More pieces than the room demands keep the transfers overlapped for most of the time.
constexpr std::uint64_t fewest_pieces = 8;

Request one_range(Request request, std::uint64_t count) {
    request.segments = {};
    return request.shortened(count);
}

/// The plan with pieces of `size` keys, if every one of them fits.
std::optional<PiecePlan> try_size(const Request& request, const std::byte* offsets, const Room& room,
                                  std::uint64_t size) {
    PiecePlan plan{one_range(request, size), 0, {}};
    if (request.has_offsets()) {
        plan.largest.segments = {0, std::min(size / 4 + 1, request.segments.ragged), request.segments.offset_bytes};
    }
    const auto fits = [&](const Request& piece) {
        const auto scratch = room.scratch(piece);
        plan.scratch = std::max(plan.scratch, scratch.value_or(0));
        return scratch && room.copies * operand_bytes(plan.largest) + plan.scratch <= room.bytes;
    };
    if (!fits(plan.largest)) {
        return std::nullopt;
    }
    const auto begin_of = [&](std::uint64_t segment) { return segment_begin(request, offsets, segment); };
    const std::uint64_t most_segments = request.has_offsets() ? plan.largest.segments.ragged : size;
    for (std::uint64_t first = 0, last = 0; first < request.segment_count(); first = last) {
        const std::uint64_t begin = begin_of(first);
        last = first_where(first + 1, std::min(first + most_segments, request.segment_count()),
                           [&](std::uint64_t segment) { return begin_of(segment + 1) - begin > size; });
        Request batch = one_range(request, begin_of(last) - begin);
        if (last - first > 1) {
            batch.segments = request.segments;
            batch.segments.ragged = request.has_offsets() ? last - first : 0;
        }
        if (batch.count <= size ? !fits(batch)
                                : !fits(one_range(request, size)) || !fits(one_range(request, batch.count % size))) {
            return std::nullopt;
        }
        plan.batches.push_back({begin, first, batch});
    }
    return plan;
}

}  // namespace

std::vector<Request> PiecePlan::shapes() const {
    std::vector<Request> all;
    for (const Batch& batch : batches) {
        if (batch.request.count <= largest.count) {
            all.push_back(batch.request);
        } else {
            all.push_back(one_range(batch.request, largest.count));
            all.push_back(one_range(batch.request, batch.request.count % largest.count));
        }
    }
    return all.empty() ? std::vector{largest} : all;
}

PiecePlan plan_pieces(const Request& request, const std::byte* offsets, const Room& room) {
    const std::uint64_t by_room = room.bytes / room.copies / (request.type.bytes + request.value_bytes);
    std::uint64_t size = std::max(std::min(by_room, request.count / fewest_pieces + 1), least_piece);
    for (; size >= least_piece; size -= size / 32) {
        if (auto plan = try_size(request, offsets, room, size)) {
            return *plan;
        }
    }
    const Request least = one_range(request, least_piece);
    throw TooLittleMemory{Fault::failure,
                          "too little device memory: even in pieces of {} keys this sort needs {} or more, and it may "
                          "use {}",
                          least_piece,
                          format_bytes(room.copies * operand_bytes(least) + room.scratch(least).value_or(0)),
                          format_bytes(room.bytes)};
}

}  // namespace clsort
