// Proves or disproves that a partition is in order, where its sample suggests so.
#include "sorts/sample/Lists.h"

// Tests the trends that the sample left possible on every key of a chunk and the key after it.
INLINE void test_trends(global Partition* partition, Chunk chunk, global const Stored* keys, Key flip) {
    const uint pairs = chunk.size - (chunk.begin + chunk.size == partition->begin + partition->size);
    uint broken = 0;
    _Pragma("unroll 8") for (uint i = ITEM_ID; i < pairs; i += GROUP) {
        broken |= trends_broken(encode(keys[i], flip), encode(keys[i + 1], flip));
    }
    if (broken & partition->cut.trends) {
        atomic_or(&partition->cut.broken, broken);
    }
}
