// The keys at some ranks of each segment go to `out_keys`.
#include <algorithm>
#include <bit>
#include <cmath>

#include "jobs/common.hpp"
#include "jobs/plain_order.hpp"
#include "jobs/ranks/host.hpp"
#include "jobs/ranks/select.hpp"
#include "model/rejection.hpp"

namespace clsort {
namespace {

void read_ranks(const clsort_request& given, Request& request) {
    require_argument(given.value_size == 0, "the value_size is {}, and keys at ranks come without indices",
                     given.value_size);
    request.job = job::Ranks{read_result_count(given, request, given.top), (given.flags & CLSORT_QUANTILES) != 0};
}

Operands<Use> ranks_operands(const Request& request) {
    const auto& ranks = request.own<job::Ranks>();
    Operands<Use> uses = input_operands(request);
    uses.queries = {ranks.quantiles ? "quantiles" : "ranks", ranks.count, sizeof(std::uint64_t), true};
    uses.out_keys = {"keys at the ranks", request.segment_count() * ranks.count, request.type.bytes, false, true, true};
    return uses;
}

void check_ranks(const Request& request, const HostPointers& data) {
    const auto& ranks = request.own<job::Ranks>();
    std::uint64_t shortest = request.count;
    for (std::uint64_t segment = 0; segment < request.segment_count(); ++segment) {
        shortest = std::min(shortest, segment_begin(request, data.offsets, segment + 1) -
                                          segment_begin(request, data.offsets, segment));
    }
    for (std::uint64_t i = 0; i < ranks.count; ++i) {
        const std::uint64_t wanted = load_element(data.queries, sizeof wanted, i);
        if (ranks.quantiles && !rank_in(request, wanted, 1)) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the quantile {} is not from 0 to 1", std::bit_cast<double>(wanted)};
        }
        if (!ranks.quantiles && wanted >= shortest) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the rank {} is out of range among {} keys", wanted, shortest};
        }
    }
}

void ranks_plainly(const Request& request, const HostData& input, HostData& result) {
    const auto& ranks = request.own<job::Ranks>();
    for_each_segment(request, input, [&](std::uint64_t segment, std::uint64_t begin, std::uint64_t end) {
        const std::vector<PlacedKey> order = plain_order(request, input, begin, end);
        for (std::uint64_t i = 0; i < ranks.count; ++i) {
            const double place =
                std::floor(std::bit_cast<double>(input.queries[i]) * (static_cast<double>(order.size()) - 1));
            const std::uint64_t rank =
                ranks.quantiles ? static_cast<std::uint64_t>(std::max(place, 0.0)) : input.queries[i];
            if (rank < order.size()) {
                const std::uint64_t key = input.keys[order[rank].index];
                const bool tied = request.type.is_float() && request.floats != FloatOrder::total;
                result.out_keys.set(segment * ranks.count + i, tied ? request.type.standard_form(key) : key);
            } else if (!ranks.quantiles) {
                result.out_keys.set(segment * ranks.count + i, 0);
            }
        }
    });
}

void space_ranks_evenly(const Request& request, HostData& data) {
    const auto& ranks = request.own<job::Ranks>();
    for (std::uint64_t i = 0; i < ranks.count; ++i) {
        const double quantile = static_cast<double>(i + 1) / static_cast<double>(ranks.count + 1);
        data.queries.set(i, ranks.quantiles ? std::bit_cast<std::uint64_t>(quantile)
                                            : request.mean_length() * (i + 1) / (ranks.count + 1));
    }
}

void draw_ranks(Dice& dice, bool /*wide*/, Request& request) {
    request.job = job::Ranks{dice.any_scale(12), true};
}

constexpr std::array ranks_operations{&ranks_operation, &ranks_from_sorted_operation};

constexpr std::array<Request, 2> ranks_examples{{
    {.job = job::Ranks{2, true}},
    {.type = f64, .job = job::Ranks{3}},
}};

}  // namespace

extern const JobKind ranks_job{
    .name = "keys at ranks",
    .flags = CLSORT_NUMPY_ORDER | CLSORT_QUANTILES,
    .takes_segments = true,
    .read = read_ranks,
    .operands = ranks_operands,
    .check_input = check_ranks,
    .may_be_faulty = [](const Request& /*request*/) { return true; },
    .on_host = ranks_on_host,
    .operations = ranks_operations,
    .is_empty = [](const Request& request) { return request.own<job::Ranks>().count == 0; },
    .reference = ranks_plainly,
    .fit_input = space_ranks_evenly,
    .draw = draw_ranks,
    .examples = ranks_examples,
};

}  // namespace clsort
