// Reads a tile of a segment and finds each key's bucket, as the sample kernel chose.
//
// Build options: ITEMS (keys a work-item), MAX_FAN (a power of two).
#include "gpu/Lists.h"

#define TILE (GROUP * ITEMS)

// With values, or with counts too large for atomics, each tile's place in a bucket is worked out
// beforehand, in tile order. Otherwise tiles claim places as they come.
#define ORDERED (VALUE_BITS || WIDE)

// The work-item that looks after bucket b is b / BUCKETS_EACH.
#define BUCKETS_EACH CEIL_DIV(MAX_FAN, GROUP)
#define FOR_MY_BUCKETS(j, bucket, fan)                                                    \
    UNROLL for (uint j = 0, bucket = ITEM_ID * BUCKETS_EACH; j < BUCKETS_EACH; ++j, ++bucket) \
        if (bucket < (fan))

typedef struct {
    Line line;
    uint depth, fan;
} Digit;

// The tree is ready after the next barrier.
INLINE Digit load_digit(global uchar* tables, Level level, uint id, local Key* tree) {
    global const Segment* segment = LIST(Segment, level.segments) + id;
    const Digit digit = {line_of(segment), segment->depth, segment->fan};
    for (uint node = ITEM_ID + 1; node < 1U << digit.depth; node += GROUP) {
        const uint bucket = bucket_of_node(node, digit.depth);
        tree[node] = bucket < digit.fan ? ROW(Key, level.splitters, id)[bucket] : KEY_MAX;
    }
    return digit;
}

// Reads the keys that this work-item holds of a tile of `size`; the others become 0. Returns how many.
INLINE uint load_keys(global const Stored* tile, uint size, Key flip, Key* key) {
    const uint held = count_held(FIRST_HELD(ITEMS), LANES, size, ITEMS);
    global const Stored* mine = tile + FIRST_HELD(ITEMS);
    UNROLL for (uint i = 0; i < ITEMS; ++i) {
        key[i] = 0;
    }
    FOR_HELD(i, held, ITEMS, key[i] = encode(mine[i * LANES], flip))
    return held;
}

INLINE void find_buckets(Digit digit, local const Key* tree, const Key* key, uint* bucket) {
    if (digit.depth == 0) {
        UNROLL for (uint i = 0; i < ITEMS; ++i) {
            bucket[i] = bin_on_line(digit.line, key[i]);
        }
        return;
    }
    const Key root = tree[1];
    UNROLL for (uint i = 0; i < ITEMS; ++i) {
        bucket[i] = key[i] >= root ? 3 : 2;
    }
    ROLLED for (uint row = 1; row < digit.depth; ++row) {
        UNROLL for (uint i = 0; i < ITEMS; ++i) {
            bucket[i] = 2 * bucket[i] + (key[i] >= tree[bucket[i]]);
        }
    }
    UNROLL for (uint i = 0; i < ITEMS; ++i) {
        bucket[i] = min(bucket[i] - (1U << digit.depth), digit.fan - 1);
    }
}
