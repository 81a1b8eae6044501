// Sort and argsort, as jobs. The operation here takes those that leave nothing to do, and other folders the rest.
#include "ops/sort/job.hpp"

#include <array>

#include "model/rejection.hpp"
#include "ops/driver.hpp"
#include "ops/operation.hpp"

namespace clsort {
namespace {

void read_sort(const clsort_request& given, Request& request) {
    const bool argsort = given.operation == CLSORT_ARGSORT;
    read_index_size(given, !argsort, request);
    require_argument(given.top == 0 && !is_given(given.top_keys), "top and top_keys are for the operation CLSORT_TOP");
    request.payload = given.value_size > 0 ? Payload::values : Payload::none;
    request.payload = argsort ? Payload::indices : request.payload;
}

Operands<Use> sort_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    const bool moves_keys = request.payload != Payload::indices;
    uses.keys.written = moves_keys;
    uses.values = {moves_keys ? "values" : "indices", request.payload == Payload::none ? 0 : request.count,
                   request.value_bytes, moves_keys, true};
    return uses;
}

constexpr std::array<Job, 2> sort_jobs{
    {{CLSORT_SORT, read_sort, sort_operands}, {CLSORT_ARGSORT, read_sort, sort_operands}}};

/// A single key still needs its index written, and offsets their test.
bool leaves_nothing_to_do(const Problem& problem) {
    const Request& request = problem.request;
    if (request.payload == Payload::top) {
        return request.top == 0;
    }
    return request.count < (request.payload == Payload::indices || request.has_offsets() ? 1U : 2U);
}

class IdleDriver final : public Driver {
public:
    explicit IdleDriver(const BuildContext& /*context*/) {}
    void enqueue(Chain& /*chain*/, const DeviceData& /*data*/, Arena /*arena*/) override {}
};

}  // namespace

void read_index_size(const clsort_request& given, bool optional, Request& request) {
    require_argument(given.value_size == 4 || given.value_size == 8 ||
                         (given.value_size == 0 && optional && !is_given(given.values)),
                     "the value_size is {}, and values and indices have 4 or 8 bytes", given.value_size);
    request.value_bytes = given.value_size;
}

Operands<Use> input_operands(const Request& request) {
    Operands<Use> uses;
    uses.keys = {"keys", request.count, request.type.bytes, true};
    uses.offsets = {"offsets", request.has_offsets() ? request.segments.ragged + 1 : 0, request.segments.offset_bytes,
                    true};
    return uses;
}

extern const Operation sort_operation{
    .takes = leaves_nothing_to_do,
    .scratch = [](const Problem& /*problem*/) { return Scratch{}; },
    .build = build_driver<IdleDriver>,
    .scenes = [](const Problem& /*problem*/, std::uint64_t /*most*/) { return Scenes{}; },
    .jobs = sort_jobs,
};

}  // namespace clsort
