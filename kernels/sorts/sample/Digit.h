// What counting and splitting share: reading a tile, finding each key's bucket as the sample kernel
// chose, and finding where the tile's keys of a bucket go.
//
// Build options: ITEMS (keys a work-item), MAX_FAN (a power of two), ORDERED (each tile's place in a
// bucket is worked out beforehand, in tile order; otherwise tiles claim places as they come).
#include "block/Counting.h"
#include "sorts/sample/Lists.h"

#if ITEMS < 1 || GROUP * ITEMS > 0xFFFF
#error "a tile of GROUP * ITEMS keys must be counted in 16 bits"
#endif
#if !IS_POWER_OF_TWO(MAX_FAN) || !defined(ORDERED) || (!ORDERED && (VALUE_BITS || WIDE))
#error "MAX_FAN must be a power of two, and values and 64-bit counts need ORDERED"
#endif

#define TILE (GROUP * ITEMS)

// The work-item that looks after bucket b is b / BUCKETS_EACH.
#define BUCKETS_EACH CEIL_DIV(MAX_FAN, GROUP)
#define FOR_MY_BUCKETS(j, bucket, fan) \
    UNROLL for (uint j = 0, bucket = ITEM_ID * BUCKETS_EACH; j < BUCKETS_EACH; ++j, ++bucket) if (bucket < (fan))

typedef struct {
    LinearDigit line;
    uint depth, fan;
    bool by_words;
} Digit;

// Splitters are searched as an implicit tree: node 1 is the root and node n has children 2n and
// 2n + 1. This gives the bucket whose least key a node holds.
INLINE uint bucket_of_node(uint node, uint depth) {
    const uint row = 31 - clz(node);
    return (2 * (node - (1U << row)) + 1) << (depth - 1 - row);
}

// A chunk, or an empty one past the end of the list.
INLINE Chunk find_chunk(global uchar* tables, Level level, uint id) {
    const Chunk none = {0, 0, 0};
    const Chunk listed = LIST(Chunk, tables, level.chunks)[id];
    return id < LENGTHS(tables)->chunks[level.index] ? listed : none;
}

// An idle group gets no buckets. The tree is ready after the next barrier.
INLINE Digit load_digit(global uchar* tables, Level level, uint id, bool idle, local Key* splitter_tree) {
    global const Partition* partition = LIST(Partition, tables, level.partitions) + id;
    const Digit digit = {line_of(partition), idle ? 0 : partition->cut.depth, idle ? 0 : partition->cut.fan,
                         CODE_BITS == 64 && partition->cut.by_words};
    ROLLED for (uint node = ITEM_ID + 1; node < 1U << digit.depth; node += GROUP) {
        const uint bucket = bucket_of_node(node, digit.depth);
        const Key splitter = bucket < digit.fan ? ROW(Key, tables, level, splitters, id)[bucket] : KEY_MAX;
        if (digit.by_words) {
            ((local uint*)splitter_tree)[node] = word_on_line(digit.line, splitter);
        } else {
            splitter_tree[node] = splitter;
        }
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

// A work-item searches for this many keys at once.
#define SEARCHES (ITEMS % 8 == 0 ? 8 : ITEMS % 4 == 0 ? 4 : ITEMS % 2 == 0 ? 2 : 1)

// Finds the leaf of each key in a tree of this type. Nodes are counted in bytes, which saves the shift in each step.
#define SEARCH_TREE(Type, digit, splitter_tree, key, bucket)                                               \
    UNROLL for (uint first = 0; first < ITEMS; first += SEARCHES) {                                        \
        const uint one = sizeof(Type);                                                                     \
        const Type root = ((local const Type*)(splitter_tree))[1];                                         \
        uint node[SEARCHES];                                                                               \
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {                                                       \
            node[i] = (key)[first + i] >= root ? 3 * one : 2 * one;                                        \
        }                                                                                                  \
        ROLLED for (uint row = 1; row < (digit).depth; ++row) {                                            \
            UNROLL for (uint i = 0; i < SEARCHES; ++i) {                                                   \
                const Type splitter = *(local const Type*)((local const uchar*)(splitter_tree) + node[i]); \
                node[i] = 2 * node[i] + ((key)[first + i] >= splitter ? one : 0);                          \
            }                                                                                              \
        }                                                                                                  \
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {                                                       \
            (bucket)[first + i] = min(node[i] / one - (1U << (digit).depth), (digit).fan - 1);             \
        }                                                                                                  \
    }

INLINE void find_buckets(Digit digit, local const Key* splitter_tree, const Key* key, uint* bucket) {
    if (digit.depth == 0) {
        UNROLL for (uint i = 0; i < ITEMS; ++i) {
            bucket[i] = bin_on_line(digit.line, key[i]);
        }
    } else if (digit.by_words) {
        UNROLL for (uint i = 0; i < ITEMS; ++i) {
            bucket[i] = word_on_line(digit.line, key[i]);
        }
        SEARCH_TREE(uint, digit, splitter_tree, bucket, bucket)
    } else {
        SEARCH_TREE(Key, digit, splitter_tree, key, bucket)
    }
}

// Splitting launches a group for each tile that a chunk may have, a power of two.
#define CHUNK_OF_TILE(level) ((uint)get_group_id(0) >> (31 - clz((level).chunk_tiles)))

// Where this group's `size` keys of a bucket go, relative to the partition.
INLINE Count claim_run(global uchar* tables, Level level, uint partition, uint bucket, uint size) {
    global Count* cursor = ROW(Count, tables, level, cursors, partition) + bucket;
#if ORDERED
    return *cursor + ROW(Count, tables, level, chunk_rows, CHUNK_OF_TILE(level))[bucket] +
           ROW(ushort, tables, level, tile_rows, get_group_id(0))[bucket];
#else
    return size > 0 ? atomic_add(cursor, size) : 0;
#endif
}
