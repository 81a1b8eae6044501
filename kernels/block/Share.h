// For kernels that serve GPUs and CPUs alike. On a CPU they are built ALONE: a group is one work-item, which takes
// neighbouring elements, and needs neither barriers nor local atomics.
#include "block/Group.h"

#if !IS_POWER_OF_TWO(GROUP) || !defined(ALONE) || (ALONE && (GROUP != 1 || ON_CPU))
#error "GROUP must be a power of two, and ALONE 0, or else 1 with a GROUP of 1 and without ON_CPU"
#endif

#define ANY_KERNEL GROUP_KERNEL

#if ALONE
#define OPEN_KERNEL WORK_ALONE
#define SHARE_EDGE(size, group) min(CEIL_DIV((ulong)(size), get_num_groups(0)) * (group), (ulong)(size))
#define FOR_MY_SHARE(i, size) \
    for (ulong i = SHARE_EDGE(size, get_group_id(0)), i##_end = SHARE_EDGE(size, get_group_id(0) + 1); i < i##_end; ++i)

INLINE uint add_locally(local uint* counter, uint amount) {
    *counter += amount;
    return *counter - amount;
}
#else
#define OPEN_KERNEL()
#define FOR_MY_SHARE(i, size) for (ulong i = get_global_id(0); i < (size); i += get_global_size(0))
#define add_locally atomic_add
#endif

typedef PASTE(STORED, 8) EightStored;
typedef PASTE(KEY, 8) Eight;
#define TO_EIGHT PASTE(PASTE(convert_, KEY), 8)

// The eight keys from `at` on, as they are stored. Those from `end` on repeat the one before it, and `end` is above 0.
INLINE Eight load_eight(global const Stored* keys, ulong at, ulong end) {
    if (at + 8 <= end && ALONE) {
        return TO_EIGHT(vload8(0, keys + at));
    }
    // A GPU reads a vector at once only if it knows it to be aligned.
    if (at + 8 <= end && (size_t)(keys + at) % sizeof(EightStored) == 0) {
        return TO_EIGHT(*(global const EightStored*)(keys + at));
    }
#define LANE_KEY(i) keys[min(at + (i), end - 1)]
    return (Eight)(LANE_KEY(0), LANE_KEY(1), LANE_KEY(2), LANE_KEY(3), LANE_KEY(4), LANE_KEY(5), LANE_KEY(6),
                   LANE_KEY(7));
}

INLINE Eight load_eight_codes(global const Stored* keys, ulong at, ulong end, Key flip) {
    const Eight bits = load_eight(keys, at, end);
    return ENCODE(bits, flip);
}

// Makes a comparison of Eights into one bit for each lane.
#define LANE_BITS(comparison) lane_bits(convert_int8(comparison))

INLINE uint lane_bits(int8 truths) {
    const int8 bits = truths & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 four = bits.lo | bits.hi;
    const int2 two = four.lo | four.hi;
    return (uint)(two.x | two.y);
}

// The bits of those lanes from `at` on that lie before `end`.
INLINE uint lanes_before(ulong at, ulong end) {
    return at + 8 <= end ? 0xFF : (1U << (uint)(end - min(at, end))) - 1;
}

// Writes those of eight keys that lie before `end`.
INLINE void store_eight(Eight bits, global Stored* keys, ulong at, ulong end) {
    const EightStored stored = PASTE(PASTE(convert_, STORED), 8)(bits);
    if (at + 8 <= end && ALONE) {
        vstore8(stored, 0, keys + at);
    } else if (at + 8 <= end && (size_t)(keys + at) % sizeof(EightStored) == 0) {
        *(global EightStored*)(keys + at) = stored;
    } else {
        Stored lanes[8];
        vstore8(stored, 0, lanes);
        UNROLL for (uint i = 0; i < 8; ++i) {
            if (at + i < end) {
                keys[at + i] = lanes[i];
            }
        }
    }
}

// The sum of x over the whole group. A barrier must separate it from other uses of `spare`.
INLINE uint group_sum(uint x, uint* before, local uint* spare) {
#if ALONE
    *before = 0;
    return x;
#else
    *before = group_scan(x, spare);
    if (ITEM_ID == GROUP - 1) {
        spare[SPARE_WORDS - 1] = *before + x;
    }
    SYNC();
    const uint sum = spare[SPARE_WORDS - 1];
    SYNC();
    return sum;
#endif
}
