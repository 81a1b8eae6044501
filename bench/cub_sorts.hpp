#pragma once

// The boundary between nvcc and the host compiler: plain data only.
#include <cstddef>
#include <string>

namespace clsort {

/// In the order of clsort's key types.
enum class CubKey { int32, uint32, float32, int64, uint64, float64, int16, uint16, float16, int8, uint8, bfloat16 };

enum class CubSort { radix, merge, segmented, segmented_radix };

struct CubJob {
    CubKey key;
    CubSort sort;
    bool argsort;              ///< Number the values first, and leave the keys as they are.
    std::size_t value_bytes;   ///< 0, 4, 8 or 16.
    std::size_t record_bytes;  ///< If not 0, `keys` hold records that start with their key.
    int count;
    int key_bits;  ///< The radix sort is told that only this many low bits are in use.
    int segments;
    const int* offsets;
    void* keys[2];    // NOLINT(modernize-avoid-c-arrays): the input and CUB's second buffer
    void* values[2];  // NOLINT(modernize-avoid-c-arrays)
    void* temporary;  ///< If null, cub_sort() only sets temporary_bytes.
    std::size_t temporary_bytes;
    int keys_side;  ///< Which buffer holds the result.
    int values_side;
};

/// Sorts and waits. Returns false if this combination is not built; throws if CUDA fails.
bool cub_sort(CubJob& job);
bool cub_sort_records(CubJob& job);

/// "3.2"
std::string cub_version();

/// The name of CUDA's first device, or nothing.
std::string cuda_device_name();

void* cuda_allocate(std::size_t bytes);
void cuda_free(void* memory);

/// A plain cudaMemcpy in any direction, complete on return.
void cuda_copy(void* to, const void* from, std::size_t bytes);

}  // namespace clsort
