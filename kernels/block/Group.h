// What a work-group computes together: a prefix sum, a key range, a copy. The first two use a
// wave's own instructions where there are any, and local memory elsewhere.
//
// Every work-item must call these, and a barrier must separate a call from other uses of its
// `spare` memory, which is SPARE_WORDS long.
//
// Build options: GROUP (below 32, or a multiple of 32), ON_CPU, WIDE (counts need 64 bits), ALONE (see Share.h), and
// in kernels that rank by waves, WAVE_WIDTH (that of the built kernel, or 32 if it is more).
#include "block/Vendor.h"

#if GROUP < 1 || GROUP > 1024 || (GROUP > 32 && GROUP % 32 != 0)
#error "GROUP must be below 32, or a multiple of 32 up to 1024"
#endif
#if !defined(ON_CPU) || !defined(WIDE)
#error "ON_CPU and WIDE must be 0 or 1"
#endif

#if ALONE
#define SYNC()
#define SYNC_GLOBAL()
#else
#define SYNC_GLOBAL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// PoCL 3 and Intel's CPU runtime miscompile kernels in which a barrier can be skipped. So on a CPU a
// group with no work carries on with nothing to do, and a loop that holds a barrier runs at least once. For the same
// reason, many kernels write `if (needed) step(size)` as `step(needed ? size : 0)`.
// The whole group must agree on the conditions.
#if ON_CPU
#define ON_GPU_RETURN_VALUE_IF(idle, result)
#define WHILE_BUSY(busy, first_round) ((busy) || (first_round))
#else
#define ON_GPU_RETURN_VALUE_IF(idle, result) \
    if (idle) {                              \
        return result;                       \
    }
#define WHILE_BUSY(busy, first_round) (busy)
#endif
#define ON_GPU_RETURN_IF(idle) ON_GPU_RETURN_VALUE_IF(idle, )

#define SPARE_WORDS (4 * GROUP + 4)

// So many Counts are enough for a prefix sum.
#define SCAN_TERMS (USE_PTX ? 32 : GROUP + GROUP / 4 + 2)

#define SUM_OF_FOUR(v) ((v).x + (v).y + (v).z + (v).w)
#define STARTS_OF_FOUR(v, start) ((start) + (uint4)(0, (v).x, (v).x + (v).y, (v).x + (v).y + (v).z))

// A wave is neighbouring work-items that the device runs in step. Portable code uses that to shape accesses, never to
// synchronise. A wider wave counts as several.
#ifndef WAVE_WIDTH
#define WAVE_WIDTH 32
#elif !IS_POWER_OF_TWO(WAVE_WIDTH) || WAVE_WIDTH > 32 || (USE_PTX && WAVE_WIDTH < 32)
#error "WAVE_WIDTH must be a power of two up to 32, and 32 with PTX"
#endif
#define LANES (GROUP < WAVE_WIDTH ? GROUP : WAVE_WIDTH)
#define WAVES (GROUP / LANES)
#define LANE (ITEM_ID % LANES)
#define WAVE (ITEM_ID / LANES)

#if WIDE
typedef ulong Count;
#else
typedef uint Count;
#endif

// A wave owns LANES * items neighbouring positions of a tile, and reads them a row of LANES at a time.
#define FIRST_HELD(items) (WAVE * (LANES * (items)) + LANE)

// How many of the positions first, first + step, .. lie below `size`; `most` at most.
INLINE uint count_held(uint first, uint step, uint size, uint most) {
    return first < size ? min(CEIL_DIV(size - first, step), most) : 0;
}

// Runs the statements for each i below `held`. On a GPU this is unrolled, so that arrays stay in
// registers, and a full work-item skips the tests. On a CPU that would only slow the compiler.
// OpenCL C has no variadic macros, so the statements may have commas only inside parentheses.
#define FOR_HELD(i, held, most, statements) FOR_SOME_OR_ALL(i, held, most, (held) == (most), statements)
#if ON_CPU
// Vectorised by PoCL 6, these loops can lose values.
#define FOR_SOME_OR_ALL(i, held, most, all, statements)                                 \
    ROLLED _Pragma("clang loop vectorize(disable)") for (uint i = 0; i < (held); ++i) { \
        statements;                                                                     \
    }
#else
#define FOR_SOME_OR_ALL(i, held, most, all, statements)                       \
    if (all) {                                                                \
        UNROLL for (uint i = 0; i < (most); ++i) {                            \
            statements;                                                       \
        }                                                                     \
    } else if ((held) > 0) {                                                  \
        UNROLL for (uint four = 0; four < (most); four += 4) {                \
            if (four < (held)) {                                              \
                UNROLL for (uint i = four; i < four + 4 && i < (most); ++i) { \
                    if (i < (held)) {                                         \
                        statements;                                           \
                    }                                                         \
                }                                                             \
            }                                                                 \
        }                                                                     \
    }
#endif

// The same where one wave of most groups is only partly full, and the others would wait for its branches. On a GPU the
// statements run for all `most` in a work-item that holds any, so they must be harmless for the rest.
#define FOR_ROWS(i, held, most, statements) FOR_SOME_OR_ALL(i, (ON_CPU ? (held) : 0), most, (held) > 0, statements)

// The same for statements that are not: `has` tells them whether row i is held. A `full` work-item skips those tests.
#define FOR_GUARDED_ROWS(i, has, held, most, full, statements)           \
    if (!ON_CPU && (full)) {                                             \
        const bool has = true;                                           \
        FOR_ROWS(i, most, most, statements)                              \
    } else {                                                             \
        FOR_ROWS(i, held, most, const bool has = i < (held); statements) \
    }

// As FOR_ROWS, for statements that fill an array of words. Left unset in idle work-items it would take registers from
// the kernel's start, and set beforehand it could not take those of the array that it replaces.
#define FILL_ROWS(i, held, most, array, statements) \
    if ((held) == 0) {                              \
        UNROLL for (uint i = 0; i < (most); ++i) {  \
            (array)[i] = 0;                         \
            KEEP_WORD((array)[i]);                  \
        }                                           \
    } else {                                        \
        FOR_ROWS(i, held, most, statements)         \
    }

#if USE_PTX

INLINE Key wave_least(Key x) {
#if CODE_BITS == 64
    const uint high = wave_least_word((uint)(x >> 32));
    return upsample(high, wave_least_word((uint)(x >> 32) == high ? (uint)x : UINT_MAX));
#else
    return wave_least_word(x);
#endif
}

// The sum of x over the work-items before this one.
INLINE Count group_scan(Count x, local uint* spare) {
    const uint sum = wave_running_sum(x);
    if (LANE == 31) {
        spare[WAVE] = sum;
    }
    SYNC();
    return sum - x + wave_sum(LANE < WAVE ? spare[LANE] : 0);
}

// Widens each work-item's [low, high] to the whole group's.
INLINE void group_extent(Key* low, Key* high, local uint* spare) {
    local Key* ends = (local Key*)spare;
    const Key least = wave_least(*low);
    const Key inverted = wave_least(~*high);
    if (LANE == 0) {
        ends[WAVE] = least;
        ends[WAVES + WAVE] = inverted;
    }
    SYNC();
    const uint wave = min(LANE, (uint)WAVES - 1);
    *low = wave_least(ends[wave]);
    *high = ~wave_least(ends[WAVES + wave]);
}

#else

#define EIGHTS CEIL_DIV(GROUP, 8)
#define SIXTY_FOURS CEIL_DIV(EIGHTS, 8)

// Scans the eight of `size` terms that start at `first`, in place, and returns their sum.
INLINE Count scan_eight(local Count* terms, uint first, uint size) {
    Count sum = 0;
    UNROLL for (uint i = 0; i < 8; ++i) {
        if (size % 8 == 0 || first + i < size) {
            const Count term = terms[first + i];
            terms[first + i] = sum;
            sum += term;
        }
    }
    return sum;
}

INLINE Count group_scan(Count x, local uint* spare) {
    local Count* ones = (local Count*)spare;
    local Count* eights = ones + GROUP;
    local Count* sixty_fours = eights + EIGHTS;
    const uint id = ITEM_ID;
    ones[id] = x;
    SYNC();
    if (id < EIGHTS) {
        eights[id] = scan_eight(ones, 8 * id, GROUP);
    }
    SYNC();
    if (id < SIXTY_FOURS) {
        sixty_fours[id] = scan_eight(eights, 8 * id, EIGHTS);
    }
    SYNC();
    Count sum = ones[id] + eights[id / 8];
    ROLLED for (uint i = 0; i < id / 64; ++i) {
        sum += sixty_fours[i];
    }
    return sum;
}

// Widens [low, high] by the ranges first, first + step, .. below `size`.
INLINE void fold_extents(Key* low, Key* high, local const Key* ends, uint first, uint step, uint size) {
    for (uint i = first; i < size; i += step) {
        *low = min(*low, ends[i]);
        *high = max(*high, ends[GROUP + i]);
    }
}

INLINE void fold_and_publish(Key* low, Key* high, local Key* ends, uint from, uint to) {
    if (ITEM_ID < to) {
        fold_extents(low, high, ends, ITEM_ID + to, to, from);
        ends[ITEM_ID] = *low;
        ends[GROUP + ITEM_ID] = *high;
    }
    SYNC();
}

INLINE void group_extent(Key* low, Key* high, local uint* spare) {
    local Key* ends = (local Key*)spare;
    fold_and_publish(low, high, ends, GROUP, GROUP);
    fold_and_publish(low, high, ends, GROUP, CEIL_DIV(GROUP, 16));
    fold_and_publish(low, high, ends, CEIL_DIV(GROUP, 16), CEIL_DIV(GROUP, 256));
    fold_extents(low, high, ends, 0, 1, CEIL_DIV(GROUP, 256));
}

#endif

// Adds each work-item's bits to a word.
INLINE void or_into(local uint* word, uint bits) {
#if USE_PTX
    bits = wave_or(bits);
    if (LANE == 0) {
        atomic_or(word, bits);
    }
#else
    atomic_or(word, bits);
#endif
}

// The union of the group's bits, of which the lowest `width` count: 32 or 64. The two words start at zero.
INLINE ulong group_or(ulong bits, uint width, local uint* words) {
    UNROLL for (uint word = 0; word < width / 32; ++word) {
        or_into(words + word, (uint)(bits >> 32 * word));
    }
    SYNC();
    return upsample(width == 64 ? words[1] : 0, words[0]);
}

// The group copies an array. A work-item loads a BURST of elements before it stores any, to overlap the loads.
#define COPY_IN_BURSTS(Type, BURST, target, size, source)                       \
    ROLLED for (uint first = ITEM_ID; first < (size); first += BURST * GROUP) { \
        const uint held = count_held(first, GROUP, size, BURST);                \
        Type element[BURST] = {0};                                              \
        UNROLL for (uint i = 0; i < BURST; ++i) {                               \
            if (i < held) {                                                     \
                element[i] = ((source) + first)[i * GROUP];                     \
            }                                                                   \
        }                                                                       \
        UNROLL for (uint i = 0; i < BURST; ++i) {                               \
            if (i < held) {                                                     \
                ((target) + first)[i * GROUP] = element[i];                     \
            }                                                                   \
        }                                                                       \
    }

// The group copies the entries at [begin, begin + size).
INLINE void copy_entries(Arrays from, Arrays to, ulong begin, uint size) {
    COPY_IN_BURSTS(KeyCell, 16, to.keys + begin, !VALUE_BITS || to.keys ? size : 0, from.keys + begin)
#if VALUE_BITS && !PAIRED
    _Pragma("unroll 4") for (uint at = ITEM_ID; at < (from.values ? 0 : size); at += GROUP) {
        to.values[begin + at] = (Value)begin + at;
    }
    COPY_IN_BURSTS(Value, 16, to.values + begin, from.values ? size : 0, from.values + begin)
#endif
}

// The group starts fetching some bytes into the last-level cache.
INLINE void prefetch_bytes(global const void* start, uint bytes) {
    ROLLED for (uint at = 128 * ITEM_ID; USE_PTX && at < bytes; at += 128 * GROUP) {
        prefetch_line((global const uchar*)start + at);
    }
}
