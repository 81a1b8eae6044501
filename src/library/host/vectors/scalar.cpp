// The word sorts for any processor.
#include "host/vectors/loops.hpp"
#include "host/vectors/one_lane.hpp"

namespace clsort {

constinit const WordSorts scalar_sorts{"scalar", 0, Loops<OneLane<std::uint32_t>>::table(),
                                       Loops<OneLane<std::uint64_t>>::table()};

}  // namespace clsort
