#pragma once

// The steps around a sort in CUB and Thrust, on device memory. None of them waits.
#include <cstddef>

namespace clsort {

/// CUB's scratch, which grows when a step needs more.
struct CubRoom {
    void* memory = nullptr;
    std::size_t bytes = 0;
};

/// Null queries stand for 0, 1, ..
void thrust_lower_bounds(const unsigned* keys, int count, const unsigned* queries, int query_count, unsigned* places);

/// Moves values of four floats.
void thrust_gather(const unsigned* order, int count, const void* values, void* gathered);

void cub_sum_by_key(CubRoom& room, const unsigned* keys, const float* values, int count, unsigned* distinct,
                    float* sums, unsigned* number);

void cub_exclusive_scan(CubRoom& room, const unsigned* numbers, int count, unsigned* sums);
void cub_exclusive_scan(CubRoom& room, const float* numbers, int count, float* sums);

/// CUB is told that only the low `bits` of the keys are in use.
void cub_sort_pairs(CubRoom& room, const unsigned* keys, const unsigned* values, int count, int bits,
                    unsigned* sorted_keys, unsigned* sorted_values);

void cuda_wait();

}  // namespace clsort
