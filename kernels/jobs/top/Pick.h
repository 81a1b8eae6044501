// Top-k for a small k: one work-group picks and sorts the first k keys of one segment.
//
// The first k keys lie in the k blocks whose leaders come first. The leaders are in blocks too, and so on, in levels.
// So the group picks k from the highest level, and on each level below looks only into the blocks that it picked, and
// at the keys near the segment's ends that no whole block holds. Its time hardly depends on the keys.
//
// Build options:  LOCAL_BYTES.
#include "core/Bounds.h"
#include "jobs/top/Shortlist.h"

typedef struct {
    Shortlist list;
    uint picked[ROOM / 2];
} PickSpace;
MUST_FIT(PickSpace, LOCAL_BYTES)

// What the group reads of one level, eight entries at a time: the blocks that it picked, then the head, then the tail.
typedef struct {
    global const Stored* keys;
    uint bits;
    uint head, head_end, tail, end;
    uint before_head, before_tail, size;  // in eights
} Stream;

// The whole blocks that a segment has on a level.
INLINE Span on_level(Span segment, uint shift) {
    const Span span = {CEIL_DIV(segment.begin, 1UL << shift), segment.end >> shift};
    return span;
}

// The picked blocks lie within `covered`, and that within `span`.
INLINE Stream open_stream(global const Stored* keys, uint bits, uint picked, Span span, Span covered) {
    Stream stream = {keys, bits, (uint)span.begin, (uint)covered.begin, (uint)covered.end, (uint)span.end, 0, 0, 0};
    stream.before_head = picked << (bits - 3);
    stream.before_tail = stream.before_head + (uint)CEIL_DIV(covered.begin - span.begin, 8);
    stream.size = stream.before_tail + (uint)CEIL_DIV(span.end - covered.end, 8);
    return stream;
}

// The id of an eight's first entry, and that past the last that it may have.
INLINE uint2 ids_in_stream(Stream stream, uint eight, local const uint* picked) {
    if (eight < stream.before_head) {
        const uint shift = stream.bits - 3;
        return (uint2)(picked[eight >> shift] << stream.bits | 8 * (eight & ((1U << shift) - 1)), stream.end);
    }
    return eight < stream.before_tail ? (uint2)(stream.head + 8 * (eight - stream.before_head), stream.head_end)
                                      : (uint2)(stream.tail + 8 * (eight - stream.before_tail), stream.end);
}

// Adds the stream's entries to the list. A work-item keeps those that found no place, and offers them again.
INLINE Entry read_stream(Stream stream, Entry limit, uint k, Key flip, local PickSpace* space) {
    local Shortlist* list = &space->list;
    Eight keys = 0;
    uint first = 0;
    uint waiting = 0;
    uint done = 0;
    bool again = false;
    ROLLED while (true) {
        if (!again && done + ITEM_ID < stream.size) {
            const uint2 ids = ids_in_stream(stream, done + ITEM_ID, space->picked);
            first = ids.x;
            keys = load_eight_codes(stream.keys, ids.x, ids.y, flip);
            waiting = lanes_before(ids.x, ids.y);
        }
        done += again ? 0 : min(stream.size - done, (uint)GROUP);
        waiting &= LANE_BITS(keys < limit.key) | (LANE_BITS(keys == limit.key) & lanes_before(first, limit.id + 1UL));
        uint place = waiting != 0 ? add_locally(&list->filled, popcount(waiting)) : 0;
        ROLLED for (; waiting != 0 && place < ROOM; waiting &= waiting - 1) {
            const uint lane = zeros_below(waiting);
            const PASTE(KEY, 4) four = lane >= 4 ? keys.hi : keys.lo;
            const PASTE(KEY, 2) two = (lane & 2) != 0 ? four.hi : four.lo;
            list->keys[place] = (lane & 1) != 0 ? two.y : two.x;
            list->ids[place++] = first + lane;
        }
        SYNC();
        again = list->filled > ROOM;
        limit = shorten(limit, k, again ? k + k / 4 : ROOM, stream.end, list);
        if (!again && done == stream.size) {
            return limit;
        }
    }
}

// Level l from 1 on starts at level_starts[l - 1] in `leaders`. Leaves the first k entries of the segment in the list,
// in order, and returns their number.
INLINE uint pick_first(global const Stored* keys, Span segment, global const Stored* leaders, uint4 level_starts,
                       uint levels, uint bits, uint k, Key flip, local PickSpace* space) {
    local Shortlist* list = &space->list;
    uint level = levels;
    while (level > 0 && on_level(segment, level * bits).end < on_level(segment, level * bits).begin + 2 * k) {
        --level;
    }
    Entry limit = {KEY_MAX, UINT_MAX};
    Span span = on_level(segment, level * bits);
    Span covered = {span.end, span.end};
    uint picked = 0;
    ROLLED while (true) {
        if (ITEM_ID == 0) {
            list->filled = 0;
        }
        SYNC();
        const uint start = level == 1   ? level_starts.x
                           : level == 2 ? level_starts.y
                           : level == 3 ? level_starts.z
                                        : level_starts.w;
        const Stream stream = open_stream(level > 0 ? leaders + start : keys, bits, picked, span, covered);
        limit = read_stream(stream, limit, k, flip, space);
        const uint most = level > 0 ? min(k + k / 4, ROOM / 2U) : 1U << (32 - clz(k - 1));
        limit = shorten(limit, k, most, (uint)span.end, list);
        picked = list->filled;
        for (uint i = ITEM_ID; level > 0 && i < picked; i += GROUP) {
            space->picked[i] = list->ids[i];
        }
        SYNC();
        if (level == 0) {
            break;
        }
        limit.id = (uint)min((((ulong)limit.id + 1) << bits) - 1, (ulong)UINT_MAX);
        covered.begin = span.begin << bits;
        covered.end = span.end << bits;
        span = on_level(segment, --level * bits);
    }
    sort_shortlist(picked, list);
    return min(picked, k);
}

// Either of the caller's arrays may be null. Indices count from `base`.
INLINE void write_picked(global const Stored* keys, uint id, ulong base, Arrays out, ulong place) {
    if (out.keys) {
        out.keys[place] = keys[id];
    }
    if (out.values) {
        out.values[place] = (Value)(id - base);
    }
}
