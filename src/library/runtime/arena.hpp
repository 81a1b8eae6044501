#pragma once

#include <tuple>
#include <utility>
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
    Arena(std::vector<cl::Buffer> buffers, Packer packer, cl::Buffer error_flag, cl_uint job_number,
          DeviceArray note = {})
        : buffers_{std::move(buffers)},
          packer_{std::move(packer)},
          error_flag_{std::move(error_flag)},
          job_number_{job_number},
          note_{std::move(note)} {}

    /// What is left serves the operations that are nested in `scratch`.
    Regions take(const Scratch& scratch) {
        Regions regions;
        for (const Need& need : scratch.own()) {
            const Packer::Place place = packer_.place(need).value();
            regions.places_.push_back({buffers_[place.buffer], place.offset});
        }
        return regions;
    }

    /// What a kernel sets if it finds its input bad: see kernels/core/Records.h.
    [[nodiscard]] const cl::Buffer& error_flag() const { return error_flag_; }
    /// Differs from that of each earlier job with this flag, and is not 0.
    [[nodiscard]] cl_uint job_number() const { return job_number_; }
    /// Where kernels note a fault for the host too. It may be null.
    [[nodiscard]] const DeviceArray& note() const { return note_; }
    /// What kernels take as FAULTS_PARAMETER.
    [[nodiscard]] auto faults_argument() const { return std::tuple{error_flag_(), note_, job_number_}; }

private:
    std::vector<cl::Buffer> buffers_;
    Packer packer_;
    cl::Buffer error_flag_;
    cl_uint job_number_;
    DeviceArray note_;
};

}  // namespace clsort
