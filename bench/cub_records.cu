// Records with a u32 key in front, as CUB's callers sort them: by its merge sort, or by its pairs and a gather.
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "cub_sorts.hpp"
#include "cuda_check.cuh"

namespace clsort {
namespace {

template <class Word, unsigned words>
struct Record {
    Word parts[words];
};

struct ByKey {
    template <class Each>
    __device__ bool operator()(const Each& a, const Each& b) const {
        return a.parts[0].x < b.parts[0].x;
    }
};

template <class Each>
__global__ void take_keys(const Each* records, unsigned* keys, unsigned* order, unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        keys[i] = records[i].parts[0].x;
        order[i] = i;
    }
}

template <class Word, unsigned words>
__global__ void gather(const Word* from, const unsigned* order, Word* to, std::size_t count) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count * words) {
        to[i] = from[std::size_t{order[i / words]} * words + i % words];
    }
}

template <class Word, unsigned words>
void sort_as(CubJob& job) {
    auto* const records = static_cast<Record<Word, words>*>(job.keys[0]);
    if (job.sort == CubSort::merge) {
        check(cub::DeviceMergeSort::StableSortKeys(job.temporary, job.temporary_bytes, records, job.count, ByKey{}));
        return;
    }
    // The temporary memory starts with two arrays each of keys and of indices.
    const std::size_t each = (std::size_t{63} + job.count) / 64 * 64;
    auto* const arrays = static_cast<unsigned*>(job.temporary);
    std::size_t bytes = 0;
    cub::DoubleBuffer<unsigned> keys, order;
    check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, order, job.count, 0, job.key_bits));
    job.temporary_bytes = 4 * each * sizeof(unsigned) + bytes;
    if (arrays != nullptr) {
        keys = {arrays, arrays + each};
        order = {arrays + 2 * each, arrays + 3 * each};
        take_keys<<<(job.count + 255) / 256, 256>>>(records, keys.Current(), order.Current(), job.count);
        check(cub::DeviceRadixSort::SortPairs(arrays + 4 * each, bytes, keys, order, job.count, 0, job.key_bits));
        gather<Word, words><<<(std::size_t{words} * job.count + 255) / 256, 256>>>(
            records->parts, order.Current(), static_cast<Word*>(job.keys[1]), job.count);
        job.keys_side = 1;
    }
}

}  // namespace

bool cub_sort_records(CubJob& job) {
    switch (job.key == CubKey::uint32 ? job.record_bytes : 0) {
        case 8: sort_as<uint2, 1>(job); break;
        case 16: sort_as<uint4, 1>(job); break;
        case 32: sort_as<uint4, 2>(job); break;
        case 64: sort_as<uint4, 4>(job); break;
        default: return false;
    }
    check(cudaDeviceSynchronize());
    return true;
}

}  // namespace clsort
