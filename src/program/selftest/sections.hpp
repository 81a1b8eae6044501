#pragma once

#include <string>
#include <vector>

#include "selftest/probe.hpp"

namespace clsort {

/// One way through clsort, and the sorts that test it.
struct Section {
    std::string name;
    std::vector<Probe> probes{};
    bool out_of_order = false;  ///< It needs a queue of that kind.
};

/// Every path that a device can take. Building kernels takes most of the time, so only whole sorts get every key type.
std::vector<Section> sections_for(const DeviceFacts& facts);

/// The commonest paths, with few kernels to build.
std::vector<Section> quick_sections_for(const DeviceFacts& facts);

/// `count` random sorts, with seeds from `first_seed` up.
Section random_section(std::uint64_t first_seed, std::uint64_t count);

}  // namespace clsort
