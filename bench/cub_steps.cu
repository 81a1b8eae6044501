#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "cub_steps.hpp"
#include "cuda_check.cuh"

namespace clsort {
namespace {

template <class Step>
void run_in(CubRoom& room, Step step) {
    std::size_t bytes = 0;
    check(step(nullptr, bytes));
    if (bytes > room.bytes) {
        check(cudaFree(room.memory));
        check(cudaMalloc(&room.memory, room.bytes = bytes));
    }
    check(step(room.memory, bytes));
}

template <class Number>
void scan(CubRoom& room, const Number* numbers, int count, Number* sums) {
    run_in(room, [=](void* memory, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(memory, bytes, numbers, sums, count);
    });
}

}  // namespace

void thrust_lower_bounds(const unsigned* keys, int count, const unsigned* queries, int query_count, unsigned* places) {
    const thrust::counting_iterator<unsigned> zero{0};
    if (queries != nullptr) {
        thrust::lower_bound(thrust::cuda::par_nosync, keys, keys + count, queries, queries + query_count, places);
    } else {
        thrust::lower_bound(thrust::cuda::par_nosync, keys, keys + count, zero, zero + query_count, places);
    }
}

void thrust_gather(const unsigned* order, int count, const void* values, void* gathered) {
    thrust::gather(thrust::cuda::par_nosync, order, order + count, static_cast<const float4*>(values),
                   static_cast<float4*>(gathered));
}

void cub_sum_by_key(CubRoom& room, const unsigned* keys, const float* values, int count, unsigned* distinct,
                    float* sums, unsigned* number) {
    run_in(room, [=](void* memory, std::size_t& bytes) {
        return cub::DeviceReduce::ReduceByKey(memory, bytes, keys, distinct, values, sums, number, cuda::std::plus<>{},
                                              count);
    });
}

void cub_exclusive_scan(CubRoom& room, const unsigned* numbers, int count, unsigned* sums) {
    scan(room, numbers, count, sums);
}

void cub_exclusive_scan(CubRoom& room, const float* numbers, int count, float* sums) {
    scan(room, numbers, count, sums);
}

void cub_sort_pairs(CubRoom& room, const unsigned* keys, const unsigned* values, int count, int bits,
                    unsigned* sorted_keys, unsigned* sorted_values) {
    run_in(room, [=](void* memory, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(memory, bytes, keys, sorted_keys, values, sorted_values, count, 0, bits);
    });
}

void cuda_wait() {
    check(cudaDeviceSynchronize());
}

}  // namespace clsort
