// The word sorts for any processor.
#include "host/one_lane.hpp"
#include "host/quicksort.hpp"

namespace clsort {

const WordSorts scalar_sorts{"scalar", Quicksort<OneLane<std::uint32_t>>::sort,
                             Quicksort<OneLane<std::uint64_t>>::sort};

}  // namespace clsort
