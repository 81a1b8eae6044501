// The work-groups of the sample sort's kernels, and the local memory that each declares.
#pragma once

#include "sorts/sample/tuning.hpp"

namespace clsort {

struct CarveShape {
    unsigned group = 0;
    unsigned items = 0;
    unsigned registers = 0;
    unsigned stash = 0;
    unsigned team = 0;
    unsigned max_fan = 0;

    [[nodiscard]] unsigned tile() const { return group * items; }
};

struct LevelShapes {
    CarveShape carve;
    unsigned finish_group;
    unsigned finish_registers;
};

/// The tuned shapes, shrunk until they fit the device.
class SampleShapes {
public:
    SampleShapes(const Problem& problem, const SampleTuning& tuning, bool wide)
        : problem_{problem}, tuning_{tuning}, wide_{wide} {}

    /// The largest group size that the kernels take, up to `limit`.
    [[nodiscard]] unsigned usable_group(unsigned limit) const;

    [[nodiscard]] unsigned finish_group(unsigned wanted, bool gathers) const;
    [[nodiscard]] unsigned sample_group() const;

    /// The usual shapes, doubled for a huge input; unless the broad one saves a level, perhaps with the large group.
    [[nodiscard]] LevelShapes for_levels(bool whole_input) const;

    /// At least FinishSpace, SampleSpace or ListSpace, and CarveSpace in kernels/sorts/sample.
    [[nodiscard]] std::uint64_t finish_bytes(unsigned group, bool gathers) const;
    [[nodiscard]] std::uint64_t sample_bytes(unsigned group) const;
    [[nodiscard]] std::uint64_t carve_bytes(const CarveShape& shape) const;

private:
    [[nodiscard]] CarveShape fitted(CarveShape wanted) const;
    [[nodiscard]] std::uint64_t count_bytes() const { return wide_ ? 8 : 4; }
    [[nodiscard]] std::uint64_t scan_bytes(unsigned group) const;
    [[nodiscard]] std::uint64_t map_bytes(unsigned group, std::uint64_t tile) const;

    const Problem& problem_;
    const SampleTuning& tuning_;
    bool wide_;
};

/// The local memory of the items that kernels/block/TileMerge.h sorts in a group of this size.
std::uint64_t tile_bytes(const Problem& problem, unsigned group);

}  // namespace clsort
