#include "ops/ranks/job.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "host/selection.hpp"
#include "model/rejection.hpp"
#include "ops/sort/job.hpp"

namespace clsort {
namespace {

void read_ranks(const clsort_request& given, Request& request) {
    require_argument(given.value_size == 0, "the value_size is {}, and keys at ranks come without indices",
                     given.value_size);
    request.payload = Payload::ranks;
    request.top = given.top;
}

Operands<Use> ranks_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.ranks = {request.quantiles ? "quantiles" : "ranks", request.top, sizeof(std::uint64_t), true};
    uses.out_keys = {"keys at the ranks", request.segment_count() * request.top, request.type.bytes, false, true, true};
    return uses;
}

/// Nothing if it is out of range, or the segment is empty.
std::optional<std::uint64_t> rank_in(const Request& request, std::uint64_t wanted, std::uint64_t size) {
    if (!request.quantiles) {
        return wanted < size ? std::optional{wanted} : std::nullopt;
    }
    const auto quantile = std::bit_cast<double>(wanted);
    if (size > 0 && quantile >= 0 && quantile <= 1) {
        return static_cast<std::uint64_t>(quantile * static_cast<double>(size - 1));
    }
    return std::nullopt;
}

void check_ranks(const Request& request, const HostPointers& data) {
    std::uint64_t shortest = request.count;
    for (std::uint64_t segment = 0; segment < request.segment_count(); ++segment) {
        shortest = std::min(shortest, segment_begin(request, data.offsets, segment + 1) -
                                          segment_begin(request, data.offsets, segment));
    }
    for (std::uint64_t i = 0; i < request.top; ++i) {
        const std::uint64_t wanted = load_element(data.ranks, sizeof wanted, i);
        if (request.quantiles && !rank_in(request, wanted, 1)) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the quantile {} is not from 0 to 1", std::bit_cast<double>(wanted)};
        }
        if (!request.quantiles && wanted >= shortest) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the rank {} is out of range among {} keys", wanted, shortest};
        }
    }
}

void ranks_on_host(const Request& request, const HostPointers& data) {
    const KeyColumn column = columns_of(request, data).front();
    const auto select = [&](std::uint64_t segment, std::uint64_t begin, std::uint64_t count, unsigned threads) {
        std::vector<std::uint64_t> places(request.top);
        for (std::uint64_t i = 0; i < request.top; ++i) {
            places[i] = rank_in(request, load_element(data.ranks, sizeof(std::uint64_t), i), count).value_or(0);
        }
        const std::vector<std::uint64_t> keys = keys_at(column.from(begin), count, places, threads);
        for (std::uint64_t i = 0; i < request.top; ++i) {
            store_element(data.out_keys, request.type.bytes, segment * request.top + i, keys[i]);
        }
    };
    share_segments(request, data, 2 * light_grain, [&] { return select; });
}

}  // namespace

constinit const std::array<Job, 1> ranks_jobs{
    {{CLSORT_RANKS, CLSORT_NUMPY_ORDER | CLSORT_QUANTILES, read_ranks, ranks_operands, ranks_on_host, check_ranks}}};

}  // namespace clsort
