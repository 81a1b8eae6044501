// Binary searches in sorted keys. All take the same number of steps, so a work-item runs several side by side, and
// their loads overlap.
//
// On a GPU a group first narrows the keys to those between its least and its greatest query, which leaves few steps if
// the queries are close together. Otherwise it goes by an index, if there is one. Level 1 of that has every eighth key,
// level 2 every eighth of those, and so on, so that one access to memory decides three steps.
//
// Build options: EACH (the searches of a work-item), TOP (the most keys of the level that local memory holds).
#include "jobs/search/Halving.h"

#if !defined(EACH) || TOP < 8 || !VALUE_BITS
#error "EACH, TOP and VALUE_BITS must be set"
#endif

// The answers lie among `left` keys from `begin` on, or just after them.
typedef struct {
    Value begin, left;
} Range;

// Each work-item probes one key, and the range shrinks to what lies between the probes around `low` and `high`.
INLINE Range narrow(global const Stored* keys, Range range, Key flip, Key low, Key high, local uint* spare) {
    ROLLED for (bool gains = true; gains;) {
        const ulong stride = CEIL_DIV((ulong)range.left, GROUP);
        const ulong probe = (ITEM_ID + 1) * stride - 1;
        const Key code = probe < range.left ? encode(keys[range.begin + probe], flip) : KEY_MAX;
        uint before;
        const uint below = group_sum(JOIN_HALVES(code < high ? 1 : 0, code < low ? 1 : 0), &before, spare);
        const ulong end = min((HIGH_HALF(below) + 1) * stride - 1, (ulong)range.left);
        range.begin += (Value)(LOW_HALF(below) * stride);
        range.left = (Value)(end - LOW_HALF(below) * stride);
        gains = HIGH_HALF(below) - LOW_HALF(below) < GROUP / 16 && range.left > 32;
    }
    return range;
}

// The highest level, which is 0 if the keys themselves fit local memory.
INLINE uint top_level(ulong count) {
    uint level = 0;
    ROLLED while (count >> 3 * level > TOP) {
        ++level;
    }
    return level;
}

// Levels lie one after the other, and each is rounded up to whole eights.
#define LEVEL_ROOM(count, level) (((count) >> 3 * (level) | 7) + 1)

GROUP_KERNEL void make_index(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(index)) {
    const ulong count = BOUNDS.count;
    const uint levels = top_level(count);
    FOR_MY_SHARE(eight, count / 8) {
        const Stored key = KEYS(in)[8 * eight + 7];
        global Stored* row = (global Stored*)REGION(index);
        ROLLED for (uint level = 1; level <= levels && ((eight + 1) & ((1UL << 3 * (level - 1)) - 1)) == 0; ++level) {
            row[eight >> 3 * (level - 1)] = key;
            row += LEVEL_ROOM(count, level);
        }
    }
}

INLINE global const Stored* level_of(global const Stored* keys, global const Stored* index, ulong count, uint level) {
    ROLLED for (uint below = 1; below < level; ++below) {
        index += LEVEL_ROOM(count, below);
    }
    return level > 0 ? index : keys;
}

INLINE void descend_index(global const Stored* keys, global const Stored* index, local const Key* top, Value count,
                          Key flip, const Key* limit, Value* place) {
    uint level = top_level(count);
    ROLLED for (uint left = (uint)(count >> 3 * level); left > 0; left /= 2) {
        UNROLL for (uint i = 0; i < EACH; ++i) {
            place[i] += top[SPREAD((uint)place[i] + STEP(left) - 1)] < limit[i] ? STEP(left) : 0;
        }
    }
    ROLLED while (level-- > 0) {
        global const Stored* row = level_of(keys, index, count, level);
        const Value size = count >> 3 * level;
        UNROLL for (uint i = 0; i < EACH; ++i) {
            const Value at = 8 * place[i];
            place[i] =
                at + popcount(LANE_BITS(load_eight_codes(row, at, size, flip) < limit[i]) & lanes_before(at, size));
        }
    }
}

// Moves each place past the keys whose code is below its limit.
INLINE void count_below(global const Stored* keys, Value left, Key flip, const Key* limit, Value* place) {
    ROLLED for (; left > 0; left /= 2) {
        global const Stored* probes = keys + (STEP(left) - 1);
        UNROLL for (uint i = 0; i < EACH; ++i) {
            place[i] += encode(probes[place[i]], flip) < limit[i] ? STEP(left) : 0;
        }
    }
}

// Null queries stand for 0, 1, ..
ANY_KERNEL void search(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(index), uint has_index,
                       KEYS_PARAMETER(queries), ulong query_count, global Value* places, ulong places_at, ulong flip,
                       uint inclusive) {
    OPEN_KERNEL()
    local Key top[SPREAD(TOP)];
    local ulong spare[SPARE_WORDS / 2];
    const Value count = (Value)BOUNDS.count;
    global const Stored* index = (global const Stored*)REGION(index);
    bool has_top = false;
    const Span share =
        ALONE ? group_part((Span){0, query_count}, EACH) : (Span){get_group_id(0) * GROUP * EACH, query_count};
    ROLLED for (ulong round = share.begin; WHILE_BUSY(round < share.end, round == share.begin);
                round += (ALONE ? 1 : get_global_size(0)) * EACH) {
        const ulong first = round + ITEM_ID;
        Key limit[EACH];
        bool after_all[EACH];
        Key low = KEY_MAX;
        Key high = 0;
        UNROLL for (uint i = 0; i < EACH; ++i) {
            const ulong query = min(first + i * GROUP, query_count - 1);
            const Key code = encode(queries_keys ? KEYS(queries)[query] : (Stored)query, flip);
            after_all[i] = queries_keys ? inclusive && code == KEY_MAX : query > (KEY_MAX ^ flip);
            limit[i] = code + inclusive;
            low = min(low, limit[i]);
            high = max(high, limit[i]);
        }
        Range range = {0, count};
        bool by_index = false;
#if !ALONE
        SYNC();
        group_extent(&low, &high, (local uint*)spare);
        SYNC();
        range = narrow(KEYS(in), range, flip, low, high, (local uint*)spare);
        by_index = has_index && range.left > count / 8;
        const uint level = top_level(count);
        for (uint i = ITEM_ID; by_index && !has_top && i < count >> 3 * level; i += GROUP) {
            top[SPREAD(i)] = encode(level_of(KEYS(in), index, count, level)[i], flip);
        }
        SYNC();
        has_top |= by_index;
#endif
        Value place[EACH];
        UNROLL for (uint i = 0; i < EACH; ++i) {
            place[i] = by_index ? 0 : range.begin;
        }
        if (by_index) {
            descend_index(KEYS(in), index, top, count, flip, limit, place);
        } else {
            count_below(KEYS(in), range.left, flip, limit, place);
        }
        UNROLL for (uint i = 0; i < EACH; ++i) {
            if (first + i * GROUP < query_count) {
                places[places_at + first + i * GROUP] = after_all[i] ? count : place[i];
            }
        }
    }
}
