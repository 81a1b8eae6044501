// Applies an order to an array: the job, and its operation.
#include "jobs/job.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/parallel.hpp"
#include "host/gather.hpp"
#include "host/vectors/vectorised.hpp"
#include "jobs/common.hpp"
#include "jobs/gather/gatherer.hpp"
#include "jobs/plain_order.hpp"
#include "model/rejection.hpp"

namespace clsort {
namespace {

void read_gather(const clsort_request& given, Request& request) {
    require_argument(!request.type.is_float() && request.type.bytes >= 4,
                     "the keys of a gather are indices of 4 or 8 bytes, not {}", request.type.name);
    require_argument(given.value_size >= 1 && given.value_size <= most_value_bytes,
                     "the value_size is {}, and values have 1 to {} bytes", given.value_size, most_value_bytes);
    require_argument(given.top == 0, "a gather takes no top");
    request.descending = false;
    request.value_bytes = given.value_size;
    request.job = job::Gather{given.source_count};
}

/// A negative index must not pass for a large one.
std::uint64_t index_limit(const Request& request) {
    return request.type.kind == KeyKind::signed_integer
               ? std::min(request.own<job::Gather>().sources, request.type.sign())
               : request.own<job::Gather>().sources;
}

Operands<Use> gather_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.keys.name = "indices";
    uses.values = {"values", request.own<job::Gather>().sources, request.value_bytes, true};
    uses.out_values = {"gathered values", request.count, request.value_bytes, false, true};
    return uses;
}

void check_indices(const Request& request, const HostPointers& data) {
    parallel_ranges(request.count, 4 * light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        const std::uint64_t greatest = with_unsigned(request.type.bytes, [&](auto zero) -> std::uint64_t {
            return vectorised([=, indices = Elements<decltype(zero)>{data.keys}] {
                auto most = zero;
                for (std::uint64_t i = begin; i < end; ++i) {
                    most = std::max(most, indices[i]);
                }
                return most;
            });
        });
        if (greatest >= index_limit(request)) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the index {} is out of range among {} values",
                            format_key(request.type, greatest), request.own<job::Gather>().sources};
        }
    });
}

void gather_on_host(const Request& request, const HostPointers& data) {
    // Another thread may have changed an index since it was checked.
    gather_by_indices(data.values, request.own<job::Gather>().sources - 1, data.out_values, request.value_bytes,
                      data.keys, request.type.bytes, request.count);
}

void gather_plainly(const Request& request, const HostData& input, HostData& result) {
    for (std::uint64_t i = 0; i < request.count; ++i) {
        copy_element(input.values, std::min(input.keys[i], request.own<job::Gather>().sources - 1), result.out_values,
                     i);
    }
}

void wrap_indices(const Request& request, HostData& data) {
    for (std::uint64_t i = 0; i < request.count; ++i) {
        data.keys.set(i, data.keys[i] % request.own<job::Gather>().sources);
    }
}

void draw_gather(Dice& dice, bool wide, Request& request) {
    request.type = wide ? u64 : u32;
    request.value_bytes = dice.pick(std::array{3U, 16U, 24U});
    request.job = job::Gather{dice.any_scale(request.count) + 1};
}

class GatherDriver final : public Driver {
public:
    explicit GatherDriver(const BuildContext& context)
        : Driver{context}, span_{context, scratch_}, gatherer_{context, request_.type.bytes, request_.value_bytes} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const SpanArgument span = span_.find(chain, data, arena.take(scratch_), arena);
        gatherer_.gather(chain, span, data.keys, data.values, index_limit(request_), data.out_values, arena);
    }

private:
    SpanFinder span_;
    Gatherer gatherer_;
};

TrialCases gather_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most / 8);
    request.job = job::Gather{request.count};
    return {trial_case(problem, request, "", {"any-bits"})};
}

constexpr Operation gather_operation{
    .name = "gather",
    .kernels = Kernels::both,
    .build = build_driver<GatherDriver>,
    .trial_cases = gather_trial_cases,
};

constexpr std::array gather_operations{&gather_operation};

constexpr std::array<Request, 2> gather_examples{{
    {.type = u32, .job = job::Gather{5000}, .value_bytes = 16},
    {.type = u32, .job = job::Gather{5000}, .value_bytes = 3},
}};

}  // namespace

Gatherer::Gatherer(const BuildContext& context, unsigned index_bytes, unsigned value_bytes)
    : value_bytes_{value_bytes},
      sharing_{context.problem.with({index_bytes == 8 ? u64 : u32})},
      gather_{sharing_.kernel(context, "jobs/gather/Gather.cl", "gather", {{"-DSIZE", value_bytes}})} {}

void Gatherer::gather(Chain& chain, const SpanArgument& span, const DeviceArray& order, DeviceArray from,
                      cl_ulong sources, DeviceArray to, const Arena& arena) {
    from.offset *= unit();
    to.offset *= unit();
    chain.launch(gather_, sharing_.over(std::get<cl_ulong>(span) * ceil_div(value_bytes_, 16)), span, order, from,
                 sources, to, arena.faults_argument());
}

extern const JobKind gather_job{
    .name = "gather",
    .read = read_gather,
    .operands = gather_operands,
    .check_input = check_indices,
    .may_be_faulty = [](const Request& /*request*/) { return true; },
    .on_host = gather_on_host,
    .operations = gather_operations,
    .is_empty = [](const Request& request) { return request.count == 0; },
    .reference = gather_plainly,
    .fit_input = wrap_indices,
    .draw = draw_gather,
    .examples = gather_examples,
};

}  // namespace clsort
