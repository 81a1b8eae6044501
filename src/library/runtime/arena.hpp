#pragma once

#include <tuple>
#include <vector>

#include "model/scratch.hpp"
#include "runtime/chain.hpp"

namespace clsort {

/// An operation's own regions of scratch, on the device.
class Regions {
public:
    /// With its offset in elements of this size. It is null if the region is empty.
    [[nodiscard]] DeviceArray at(Scratch::Region region, unsigned element_bytes = 1) const {
        if (!region.index) {
            return {};
        }
        return {places_[*region.index].buffer, places_[*region.index].offset / element_bytes};
    }

private:
    friend class Arena;
    std::vector<DeviceArray> places_;
};

/// The scratch that is still free. Operations get it by value, so what one takes is free again when it returns.
class Arena {
public:
    /// The buffers must outlive it.
    Arena(const Packing& packing, std::span<const cl::Buffer> buffers, std::span<const std::uint64_t> sizes,
          cl_mem error_flag, cl_uint job_number, DeviceArray note = {})
        : buffers_{buffers}, packer_{packing, sizes}, error_flag_{error_flag}, job_number_{job_number}, note_{note} {}

    /// What is left serves the operations that are nested in `scratch`.
    Regions take(const Scratch& scratch) {
        Regions regions;
        regions.places_.reserve(scratch.own().size());
        for (const Need& need : scratch.own()) {
            const Packer::Place place = packer_.place(need).value();
            regions.places_.push_back({buffers_[place.buffer](), place.offset});
        }
        return regions;
    }

    /// What a kernel sets if it finds its input bad: see kernels/core/Records.h.
    [[nodiscard]] cl_mem error_flag() const { return error_flag_; }
    /// Differs from that of each earlier job with this flag, and is not 0.
    [[nodiscard]] cl_uint job_number() const { return job_number_; }
    /// Where kernels note a fault for the host too. It may be null.
    [[nodiscard]] const DeviceArray& note() const { return note_; }
    /// What kernels take as FAULTS_PARAMETER.
    [[nodiscard]] auto faults_argument() const { return std::tuple{error_flag_, note_, job_number_}; }

private:
    std::span<const cl::Buffer> buffers_;
    Packer packer_;
    cl_mem error_flag_;
    cl_uint job_number_;
    DeviceArray note_;
};

}  // namespace clsort
