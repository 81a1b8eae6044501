#pragma once

// CUB's other jobs, on 32-bit keys in device memory. With null `temporary` each only sets `bytes`. Otherwise it waits.
#include <cstddef>

namespace clsort {

struct CubArrays {
    const void* keys;
    int count;
    void* out_keys;
    void* out_values;
    void* temporary;
    std::size_t bytes;
};

/// The least `top` keys and their indices, in any order. Returns false if this CUB is too old for it.
bool cub_top(CubArrays& arrays, bool floats, int top);

/// The distinct keys and the lengths of their runs.
void cub_run_lengths(CubArrays& arrays, void* runs);

}  // namespace clsort
