#include "engine/reserve.hpp"

#include "base/text.hpp"
#include "jobs/job.hpp"

namespace clsort {

void reserve(Engine& engine, const Request& request, const Method& method) {
    engine.check(request, method);
    // From the largest down, so that each kernel's trial counts for every sort that uses it. The trials also launch the
    // kernels, and only then do CPU drivers finish compiling them.
    Scratch most;
    for (const Request& sized : reserve_sizes(request)) {
        try {
            most.nest(engine.prepare(sized, method)->driver->scratch());
        } catch (const NoOperation&) {
            continue;  // A named operation need not take every smaller job, as `segments` takes no single row.
        }
    }
    const Packing packing = Packing::of(engine.facts());
    const Scratch padded = most.with_headroom(packing);
    if (padded.total(packing) <= engine.allowance(method)) {
        most = padded;
    } else if (most.total(packing) > method.memory_limit) {
        throw TooLittleMemory{
            Fault::failure, "too little device memory: sorts of up to {} keys need {} of scratch, and the cap is {}",
            format_count(request.count), format_bytes(most.total(packing)), format_bytes(method.memory_limit)};
    }
    if (may_be_faulty(request)) {
        engine.hold_notes();
    }
    engine.hold(most, method);
}

}  // namespace clsort
