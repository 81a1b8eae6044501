#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_run_length_encode.cuh>
#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#define HAS_TOP_K
#endif

#include "cub_jobs.hpp"
#include "cuda_check.cuh"

namespace clsort {
namespace {

template <class Key>
bool top_of(CubArrays& arrays, int top) {
#ifdef HAS_TOP_K
    const auto freedom = cuda::execution::require(cuda::execution::determinism::not_guaranteed,
                                                  cuda::execution::output_ordering::unsorted);
    check(cub::DeviceTopK::MinPairs(arrays.temporary, arrays.bytes, static_cast<const Key*>(arrays.keys),
                                    static_cast<Key*>(arrays.out_keys), thrust::counting_iterator<unsigned>{0},
                                    static_cast<unsigned*>(arrays.out_values), arrays.count, top,
                                    cuda::std::execution::env{freedom}));
    check(cudaDeviceSynchronize());
    return true;
#else
    return false;
#endif
}

}  // namespace

bool cub_top(CubArrays& arrays, bool floats, int top) {
    return floats ? top_of<float>(arrays, top) : top_of<unsigned>(arrays, top);
}

void cub_run_lengths(CubArrays& arrays, void* runs) {
    check(cub::DeviceRunLengthEncode::Encode(arrays.temporary, arrays.bytes, static_cast<const unsigned*>(arrays.keys),
                                             static_cast<unsigned*>(arrays.out_keys),
                                             static_cast<int*>(arrays.out_values), static_cast<int*>(runs),
                                             arrays.count));
    check(cudaDeviceSynchronize());
}

}  // namespace clsort
