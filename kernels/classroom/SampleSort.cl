// A plain sample sort. The host draws a sample and sorts it with bitonic_scalar. Every SPACING-th key of that is a
// splitter. The splitters cut the keys into buckets, and a work-group sorts each bucket.
//
// Build options: SPACING; TILE, the keys that fit local memory, a power of two.
#include "BitonicSort.cl"

// Multiplying by the golden ratio spreads the positions evenly, in no regular steps.
kernel void draw_sample(global const int* keys, uint count, global int* sample, uint size) {
    const uint id = get_global_id(0);
    if (id < size) {
        sample[id] = keys[mul_hi(id * 0x9E3779B9U, count)];
    }
}

// The number of splitters that are not above the key. There is one splitter fewer than buckets.
uint bucket_of(int key, global const int* sample, uint buckets) {
    uint low = 0;
    for (uint high = buckets - 1; low < high;) {
        const uint middle = (low + high) / 2;
        if (sample[(middle + 1) * SPACING] <= key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Many work-items add to one count at once. `++` could lose some of them, and an atomic cannot.
kernel void count_buckets(global const int* keys, uint count, global const int* sample, uint buckets,
                          global uint* counts) {
    if (get_global_id(0) < count) {
        atomic_inc(&counts[bucket_of(keys[get_global_id(0)], sample, buckets)]);
    }
}

// One group turns the counts into where each bucket starts: an exclusive scan. Each work-item adds up a run of the
// counts, and the group scans those sums, doubling the distance at each step.
kernel void scan_counts(global uint* counts, uint buckets) {
    local uint sums[TILE];
    const uint lane = get_local_id(0);
    const uint each = (buckets + get_local_size(0) - 1) / get_local_size(0);
    const uint end = min((lane + 1) * each, buckets);
    uint own = 0;
    for (uint i = lane * each; i < end; ++i) {
        own += counts[i];
    }
    uint sum = own;
    for (uint distance = 1; distance < 2 * get_local_size(0); distance *= 2) {
        sums[lane] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += lane >= distance ? sums[lane - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint i = lane * each, start = sum - own; i < end; ++i) {
        const uint size = counts[i];
        counts[i] = start;
        start += size;
    }
}

// An atomic returns the old value, so each key gets a place of its own. Afterwards `next` holds where each bucket ends.
kernel void split_keys(global const int* keys, uint count, global const int* sample, uint buckets, global uint* next,
                       global int* out) {
    if (get_global_id(0) < count) {
        const int key = keys[get_global_id(0)];
        out[atomic_inc(&next[bucket_of(key, sample, buckets)])] = key;
    }
}

// Each group sorts one bucket, of TILE keys at most, with a bitonic network in local memory.
kernel void finish_buckets(global int* keys, global const uint* ends) {
    local int tile[TILE];
    const uint begin = get_group_id(0) > 0 ? ends[get_group_id(0) - 1] : 0;
    const uint size = min(ends[get_group_id(0)] - begin, (uint)TILE);
    const uint padded = 1U << (32 - clz(max(size, 2U) - 1));
    for (uint i = get_local_id(0); i < padded; i += get_local_size(0)) {
        tile[i] = i < size ? keys[begin + i] : INT_MAX;
    }
    for (uint block = 2; block <= padded; block *= 2) {
        for (uint distance = block / 2; distance > 0; distance /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint pair = get_local_id(0); pair < padded / 2; pair += get_local_size(0)) {
                const uint left = 2 * pair - (pair & (distance - 1));
                const int a = tile[left];
                const int b = tile[left + distance];
                tile[left] = (left & block) == 0 ? min(a, b) : max(a, b);
                tile[left + distance] = (left & block) == 0 ? max(a, b) : min(a, b);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < size; i += get_local_size(0)) {
        keys[begin + i] = tile[i];
    }
}
