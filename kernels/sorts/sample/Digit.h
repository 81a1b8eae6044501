// Finds each key's bucket, by the digit that the sample kernel chose. The including file first defines ITEMS and
// MAX_FAN.
#include "sorts/sample/Lists.h"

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

// Nodes beyond the last splitter repeat it. The tree is ready after the next barrier.
INLINE Digit load_digit(Partition partition, global const Key* splitters, local Key* splitter_tree) {
    const Digit digit = {line_of(partition.cut), partition.cut.depth, partition.cut.fan, goes_by_words(partition)};
    Key splitter[CEIL_DIV(MAX_FAN, GROUP)];
#define FOR_MY_NODES(j, node)                                                 \
    UNROLL for (uint j = 0, node = ITEM_ID + 1; j < CEIL_DIV(MAX_FAN, GROUP); \
                ++j, node += GROUP) if (node < 1U << digit.depth)
    FOR_MY_NODES(j, node) {
        splitter[j] = splitters[min(bucket_of_node(node, digit.depth), digit.fan - 1)];
    }
    FOR_MY_NODES(j, node) {
        if (digit.by_words) {
            ((local uint*)splitter_tree)[node] = word_on_line(digit.line, splitter[j]);
        } else {
            splitter_tree[node] = splitter[j];
        }
    }
    return digit;
}

// A work-item searches for this many keys at once.
#define SEARCHES (ITEMS % 8 == 0 ? 8 : ITEMS % 4 == 0 ? 4 : ITEMS % 2 == 0 ? 2 : 1)

// Finds the leaf of each key in a tree of this type. Nodes are counted in bytes from an origin, so that a step is one
// choice and one multiplication.
#define SEARCH_TREE(Type, digit, splitter_tree, key, bucket)                                                         \
    const uint origin = LOCAL_ORIGIN(splitter_tree);                                                                 \
    uint left = -origin;                                                                                             \
    uint right = sizeof(Type) - origin;                                                                              \
    KEEP_WORD(left);                                                                                                 \
    KEEP_WORD(right);                                                                                                \
    UNROLL for (uint first = 0; first < ITEMS; first += SEARCHES) {                                                  \
        const Type root = ((local const Type*)(splitter_tree))[1];                                                   \
        uint node[SEARCHES];                                                                                         \
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {                                                                 \
            node[i] = (key)[first + i] >= root ? origin + 3 * (uint)sizeof(Type) : origin + 2 * (uint)sizeof(Type);  \
        }                                                                                                            \
        ROLLED for (uint row = 1; row < (digit).depth; ++row) {                                                      \
            UNROLL for (uint i = 0; i < SEARCHES; ++i) {                                                             \
                node[i] = 2 * node[i] + ((key)[first + i] >= LOCAL_AT(Type, splitter_tree, node[i]) ? right : left); \
            }                                                                                                        \
        }                                                                                                            \
        const uint leaves = origin + ((uint)sizeof(Type) << (digit).depth);                                          \
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {                                                                 \
            (bucket)[first + i] = min((node[i] - leaves) / (uint)sizeof(Type), (digit).fan - 1);                     \
        }                                                                                                            \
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
