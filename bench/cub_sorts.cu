#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <stdexcept>
#include <type_traits>

#include "cub_sorts.hpp"
#include "cuda_check.cuh"

namespace clsort {
namespace {

struct Less {
    template <class Key>
    __device__ bool operator()(Key a, Key b) const {
        return a < b;
    }
};

template <class Value>
__global__ void number(Value* values, int count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        values[i] = i;
    }
}

template <class Key>
void radix_keys(CubJob& job) {
    cub::DoubleBuffer<Key> keys{static_cast<Key*>(job.keys[0]), static_cast<Key*>(job.keys[1])};
    check(cub::DeviceRadixSort::SortKeys(job.temporary, job.temporary_bytes, keys, job.count, 0, job.key_bits));
    job.keys_side = keys.selector;
}

template <class Key, class Value>
void radix_pairs(CubJob& job) {
    cub::DoubleBuffer<Key> keys{static_cast<Key*>(job.keys[0]), static_cast<Key*>(job.keys[1])};
    cub::DoubleBuffer<Value> values{static_cast<Value*>(job.values[0]), static_cast<Value*>(job.values[1])};
    if (job.argsort) {
        check(cub::DeviceRadixSort::SortPairs(job.temporary, job.temporary_bytes, keys.Current(), keys.Alternate(),
                                              values.Current(), values.Alternate(), job.count, 0, job.key_bits));
        values.selector = 1;
    } else {
        check(cub::DeviceRadixSort::SortPairs(job.temporary, job.temporary_bytes, keys, values, job.count, 0,
                                              job.key_bits));
    }
    job.keys_side = keys.selector;
    job.values_side = values.selector;
}

template <class Key, class Value>
void merge_pairs(CubJob& job) {
    // With no stable form that copies, an argsort sorts a copy of its keys.
    if (job.argsort && job.temporary != nullptr) {
        check(cudaMemcpyAsync(job.keys[1], job.keys[0], sizeof(Key) * job.count, cudaMemcpyDeviceToDevice));
    }
    check(cub::DeviceMergeSort::StableSortPairs(job.temporary, job.temporary_bytes,
                                                static_cast<Key*>(job.keys[job.argsort ? 1 : 0]),
                                                static_cast<Value*>(job.values[0]), job.count, Less{}));
}

template <class Key, class Value>
void sort_pairs(CubJob& job) {
    if (job.argsort && job.temporary != nullptr) {
        number<<<(job.count + 511) / 512, 512>>>(static_cast<Value*>(job.values[0]), job.count);
    }
    if (job.sort == CubSort::radix) {
        radix_pairs<Key, Value>(job);
    } else if constexpr (sizeof(Key) >= 4) {
        merge_pairs<Key, Value>(job);
    }
}

template <class Key>
void sort_keys(CubJob& job) {
    if (job.sort == CubSort::radix) {
        radix_keys<Key>(job);
    } else if constexpr (sizeof(Key) >= 4) {
        check(cub::DeviceMergeSort::SortKeys(job.temporary, job.temporary_bytes, static_cast<Key*>(job.keys[0]),
                                             job.count, Less{}));
    }
}

bool sort_segments(CubJob& job) {
    if (job.key != CubKey::uint32 || job.value_bytes > 4 || job.argsort) {
        return false;
    }
    using Word = std::uint32_t;
    cub::DoubleBuffer<Word> keys{static_cast<Word*>(job.keys[0]), static_cast<Word*>(job.keys[1])};
    cub::DoubleBuffer<Word> values{static_cast<Word*>(job.values[0]), static_cast<Word*>(job.values[1])};
    const int* ends = job.offsets + 1;
    void* space = job.temporary;
    std::size_t& bytes = job.temporary_bytes;
    using Sort = cub::DeviceSegmentedSort;
    using Radix = cub::DeviceSegmentedRadixSort;
    if (job.value_bytes == 0) {
        check(job.sort == CubSort::segmented
                  ? Sort::SortKeys(space, bytes, keys, job.count, job.segments, job.offsets, ends)
                  : Radix::SortKeys(space, bytes, keys, job.count, job.segments, job.offsets, ends));
    } else {
        check(job.sort == CubSort::segmented
                  ? Sort::StableSortPairs(space, bytes, keys, values, job.count, job.segments, job.offsets, ends)
                  : Radix::SortPairs(space, bytes, keys, values, job.count, job.segments, job.offsets, ends));
    }
    job.keys_side = keys.selector;
    job.values_side = values.selector;
    check(cudaDeviceSynchronize());
    return true;
}

// Each instance takes nvcc a long time, so only the usual ones are built.
template <class Key>
bool sort_typed(CubJob& job) {
    constexpr bool long_values = std::is_unsigned_v<Key> && sizeof(Key) >= 4;
    constexpr bool short_values = std::is_unsigned_v<Key> || (!std::is_integral_v<Key> && sizeof(Key) <= 4);
    if ((job.sort == CubSort::merge && sizeof(Key) < 4) || (job.value_bytes == 4 && !short_values) ||
        (job.value_bytes == 8 && !long_values)) {
        return false;
    }
    if (job.value_bytes == 0) {
        sort_keys<Key>(job);
    } else if constexpr (long_values) {
        job.value_bytes == 4 ? sort_pairs<Key, std::uint32_t>(job) : sort_pairs<Key, std::uint64_t>(job);
    } else if constexpr (short_values) {
        sort_pairs<Key, std::uint32_t>(job);
    }
    check(cudaDeviceSynchronize());
    return true;
}

}  // namespace

bool cub_sort(CubJob& job) {
    if (job.record_bytes > 0) {
        return cub_sort_records(job);
    }
    if (job.sort == CubSort::segmented || job.sort == CubSort::segmented_radix) {
        return sort_segments(job);
    }
    if (job.value_bytes == 16) {
        const bool built = job.key == CubKey::uint32 && job.sort == CubSort::radix;
        if (built) {
            radix_pairs<std::uint32_t, float4>(job);
            check(cudaDeviceSynchronize());
        }
        return built;
    }
    switch (job.key) {
        case CubKey::bfloat16: return sort_typed<__nv_bfloat16>(job);
        case CubKey::int32: return sort_typed<std::int32_t>(job);
        case CubKey::uint32: return sort_typed<std::uint32_t>(job);
        case CubKey::float32: return sort_typed<float>(job);
        case CubKey::int64: return sort_typed<std::int64_t>(job);
        case CubKey::uint64: return sort_typed<std::uint64_t>(job);
        case CubKey::float64: return sort_typed<double>(job);
        case CubKey::int16: return sort_typed<std::int16_t>(job);
        case CubKey::uint16: return sort_typed<std::uint16_t>(job);
        case CubKey::float16: return sort_typed<__half>(job);
        case CubKey::int8: return sort_typed<std::int8_t>(job);
        default: return sort_typed<std::uint8_t>(job);
    }
}

std::string cub_version() {
    return std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION);
}

std::string cuda_device_name() {
    cudaDeviceProp properties{};
    return cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : "";
}

void* cuda_allocate(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes + 1));
    return memory;
}

void cuda_free(void* memory) {
    cudaFree(memory);
}

void cuda_copy(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) {
        check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
        check(cudaDeviceSynchronize());
    }
}

}  // namespace clsort
