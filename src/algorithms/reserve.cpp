#include "algorithms/reserve.hpp"

#include <algorithm>

#include "data/text.hpp"

namespace clsort {
namespace {

void sort_zeros(HostSorter& host, Request request, const Method& method) {
    request.segments.ragged = request.has_offsets() ? 1 : 0;
    HostData data = HostData::allocate(request);
    for_operands([](HostArray& array) { std::ranges::fill(array.span(), std::byte{}); }, data);
    if (request.has_offsets()) {
        data.offsets.set(1, request.count);
    }
    host.sort(request, method, data.pointers());
}

}  // namespace

void reserve(Engine& engine, HostSorter& host, const Request& request, const Method& method) {
    engine.check(request, method);
    Scratch most;
    for (const Request& smaller : stepping_stones(request)) {
        const std::size_t known = engine.programs().kernels_built();
        most.cover(engine.prepare(smaller, method).scratch);
        // CPU drivers finish compiling a kernel when it is first launched.
        if (engine.programs().kernels_built() > known && engine.facts().kind == DeviceKind::cpu) {
            sort_zeros(host, smaller, method);
        }
    }
    const Scratch padded = with_headroom(most, engine.facts());
    if (padded.total() <= engine.allowance(method)) {
        most = padded;
    } else if (most.total() > method.memory_limit) {
        throw TooLittleMemory{
            Fault::failure, "too little device memory: sorts of up to {} keys need {} of scratch, and the cap is {}",
            format_count(request.count), format_bytes(most.total()), format_bytes(method.memory_limit)};
    }
    engine.hold(most, method);
}

}  // namespace clsort
