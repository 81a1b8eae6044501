// Sort and argsort, as jobs. The operation here takes whatever leaves nothing to do, and other folders the rest.
#include "ops/sort/job.hpp"

#include <array>

#include "model/rejection.hpp"
#include "ops/driver.hpp"
#include "ops/operation.hpp"

namespace clsort {
namespace {

void read_any_sort(const clsort_request& given, Request& request) {
    require_argument(given.top == 0 && !is_given(given.top_keys), "top and top_keys are for the operation CLSORT_TOP");
    request.apart = (given.flags & CLSORT_APART) != 0;
    require_argument(request.apart || (!is_given(given.out_keys) && !is_given(given.out_values)),
                     "a sort writes out_keys and out_values only with the flag CLSORT_APART");
}

void read_sort(const clsort_request& given, Request& request) {
    require_argument(given.value_size <= most_value_bytes && (given.value_size > 0 || !is_given(given.values)),
                     "the value_size is {}, and values have 1 to {} bytes", given.value_size, most_value_bytes);
    read_any_sort(given, request);
    request.payload = given.value_size > 0 ? Payload::values : Payload::none;
    request.value_bytes = given.value_size;
}

void read_argsort(const clsort_request& given, Request& request) {
    read_index_size(given, false, request);
    read_any_sort(given, request);
    request.payload = Payload::indices;
    require_argument(!request.apart || request.more_count() == 0,
                     "an argsort of several keys gives only the indices; gather the keys by them");
}

Operands<Use> sort_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    const bool in_place = request.moves_keys() && !request.apart;
    uses.keys.written = in_place;
    if (request.payload == Payload::indices) {
        uses.values = {"indices", request.count, request.value_bytes, false, true};
    } else if (request.payload == Payload::values) {
        uses.values = {"values", request.count, request.value_bytes, true, in_place};
    }
    if (request.apart) {
        uses.out_keys = {"sorted keys", request.count, request.type.bytes, false, true};
    }
    if (request.apart && request.payload == Payload::values) {
        uses.out_values = {"sorted values", request.count, request.value_bytes, false, true};
    }
    for (std::size_t i = 0; i < request.more_count(); ++i) {
        uses.more_keys[i] = {"further keys", request.count, request.more[i].key_type().bytes, true};
    }
    return uses;
}

constexpr std::array<Job, 2> sort_jobs{{
    {CLSORT_SORT, CLSORT_APART | CLSORT_NUMPY_ORDER, read_sort, sort_operands, sort_on_host},
    {CLSORT_ARGSORT, CLSORT_APART | CLSORT_NUMPY_ORDER | CLSORT_LOCAL_INDICES, read_argsort, sort_operands,
     sort_on_host},
}};

/// A single key still needs its index or its copy written, and offsets or a live count their test.
bool leaves_nothing_to_do(const Problem& problem) {
    const Request& request = problem.request;
    switch (request.payload) {
        case Payload::top: return request.top == 0 || request.count == 0;
        case Payload::ranks: return request.top == 0;
        case Payload::groups: return false;
        default:
            return request.count == 0 ||
                   (request.count == 1 && request.moves_keys() && request.is_plain() && !request.has_offsets());
    }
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
                     "the value_size is {}, and indices have 4 or 8 bytes", given.value_size);
    request.value_bytes = given.value_size;
}

Operands<Use> input_operands(const Request& request) {
    Operands<Use> uses;
    uses.keys = {"keys", request.count, request.type.bytes, true};
    uses.offsets = {"offsets", request.has_offsets() ? request.segments.ragged + 1 : 0, request.segments.offset_bytes,
                    true};
    if (request.live_bytes > 0) {
        uses.live_count = {"bytes of the live count", 1, request.live_bytes, true};
    }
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
