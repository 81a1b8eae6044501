// Applies an order to an array: the job, and its operation.
#include "host/gather.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/parallel.hpp"
#include "model/rejection.hpp"
#include "ops/gather/gatherer.hpp"
#include "ops/operation.hpp"
#include "ops/sort/job.hpp"

namespace clsort {
namespace {

void read_gather(const clsort_request& given, Request& request) {
    require_argument(!request.type.is_float() && request.type.bytes >= 4,
                     "the keys of a gather are indices of 4 or 8 bytes, not {}", request.type.name);
    require_argument(given.value_size >= 1 && given.value_size <= most_value_bytes,
                     "the value_size is {}, and values have 1 to {} bytes", given.value_size, most_value_bytes);
    require_argument(given.row_length == 0 && given.offset_size == 0 && given.top == 0,
                     "a gather takes no rows, segments or top");
    request.payload = Payload::gather;
    request.descending = false;
    request.value_bytes = given.value_size;
    request.sources = given.source_count;
}

/// A negative index must not pass for a large one.
std::uint64_t index_limit(const Request& request) {
    return request.type.kind == KeyKind::signed_integer ? std::min(request.sources, request.type.sign())
                                                        : request.sources;
}

Operands<Use> gather_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.keys.name = "indices";
    uses.values = {"values", request.sources, request.value_bytes, true};
    uses.out_values = {"gathered values", request.count, request.value_bytes, false, true};
    return uses;
}

void check_indices(const Request& request, const HostPointers& data) {
    parallel_ranges(request.count, 4 * light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        const std::uint64_t greatest = with_unsigned(request.type.bytes, [&](auto most) -> std::uint64_t {
            for (std::uint64_t i = begin; i < end; ++i) {
                most = std::max(most, static_cast<decltype(most)>(load_element(data.keys, sizeof most, i)));
            }
            return most;
        });
        if (greatest >= index_limit(request)) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the index {} is out of range among {} values",
                            format_key(request.type, greatest), request.sources};
        }
    });
}

void gather_on_host(const Request& request, const HostPointers& data) {
    parallel_ranges(request.count, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        with_word(request.type, [&, order = data.keys](auto index) {
            gather_elements(data.values, data.out_values, request.value_bytes, begin, end,
                            [order](std::uint64_t i) { return load_element(order, sizeof index, i); });
        });
    });
}

constexpr std::array<Job, 1> gather_jobs{
    {{CLSORT_GATHER, 0, read_gather, gather_operands, gather_on_host, check_indices}}};

Scratch gather_scratch(const Problem& problem) {
    Scratch scratch;
    SpanFinder::take(scratch, problem.request);
    return scratch;
}

class GatherDriver final : public Driver {
public:
    explicit GatherDriver(const BuildContext& context)
        : request_{context.problem.request},
          span_region_{SpanFinder::take(scratch_, request_)},
          span_{context},
          gatherer_{context, request_.type.bytes, request_.value_bytes} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray region = arena.take(scratch_).at(span_region_);
        gatherer_.gather(chain, span_.find(chain, data, region, arena), data.keys, data.values, index_limit(request_),
                         data.out_values, arena);
    }

private:
    Request request_;
    Scratch scratch_;
    Scratch::Region span_region_;
    SpanFinder span_;
    Gatherer gatherer_;
};

Scenes gather_scenes(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most / 8);
    request.sources = request.count;
    return {stage(problem, request, "", {"any-bits"})};
}

}  // namespace

Gatherer::Gatherer(const BuildContext& context, unsigned index_bytes, unsigned value_bytes)
    : value_bytes_{value_bytes},
      sharing_{context.problem.with({index_bytes == 8 ? u64 : u32})},
      gather_{sharing_.kernel(context, "gather/Gather.cl", "gather", fmt::format(" -DSIZE={}", value_bytes))} {}

void Gatherer::gather(Chain& chain, const SpanArgument& span, const DeviceArray& order, DeviceArray from,
                      cl_ulong sources, DeviceArray to, const Arena& arena) {
    from.offset *= unit();
    to.offset *= unit();
    chain.launch(gather_, sharing_.over(std::get<cl_ulong>(span) * ceil_div(value_bytes_, 16)), span, order, from,
                 sources, to, arena.error_flag());
}

extern const Operation gather_operation{
    .takes = [](const Problem& problem) { return problem.request.payload == Payload::gather; },
    .scratch = gather_scratch,
    .build = build_driver<GatherDriver>,
    .scenes = gather_scenes,
    .jobs = gather_jobs,
};

}  // namespace clsort
