#pragma once

#include <vector>

#include "ops/sharing.hpp"

namespace clsort {

/// A bit for each key that starts a run, and the number of those in each stripe.
struct MarkRegions {
    /// With a `tile`, the stripes are aligned for kernels/block/Pyramid.h.
    MarkRegions(Scratch& scratch, const Request& request, std::uint64_t stripe_count, unsigned tile_keys = 0)
        : stripes{stripe_count},
          tile{tile_keys},
          counts{scratch.take(stripes * sizeof(cl_uint), Need::Kind::table)},
          marks{scratch.take(ceil_div(request.count, 32) * sizeof(cl_uint), Need::Kind::table)} {}

    std::uint64_t stripes;
    unsigned tile;
    Scratch::Region counts, marks;
};

/// Runs kernels/jobs/groups/Groups.cl: it marks the runs, and lists the first of each in the further keys.
class RunMarker {
public:
    /// If it `lists_starts`, it also writes the runs' starts, their number, and the first keys of the first array.
    RunMarker(const BuildContext& context, const MarkRegions& regions, bool lists_starts);

    void enqueue(Chain& chain, const DeviceData& data, const Regions& regions, const Arena& arena);

private:
    struct Kernels {
        unsigned group;
        cl::Kernel mark, list;
    };

    Request request_;
    MarkRegions regions_;
    bool lists_starts_;
    std::vector<Kernels> arrays_;
};

}  // namespace clsort
