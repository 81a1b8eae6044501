// The last kernel of a level: moves every key to its bucket. One work-group takes one tile, groups
// it by bucket in local memory, and writes each bucket's share as one run, so that writes coalesce.
#include "sorts/sample/Digit.h"
#if VALUE_BITS
#include "sorts/sample/SplitPairs.h"
#else
#include "sorts/sample/SplitKeys.h"
#endif

MUST_FIT(SplitSpace, LOCAL_BYTES)

// The keys that a work-item swaps at once.
#define SWAPS 8

// A partition that is in order only has to reach the caller's arrays. One in reverse order is the whole input.
INLINE void pass_through(Level level, global const Partition* partition, ulong begin, uint size, Arrays in, Arrays home,
                         Key flip) {
    if (!(proven_trends(partition) & RISING)) {
        const ulong first_half = CEIL_DIV(partition->size, 2);
        const uint swaps = (uint)min(first_half - min(begin, first_half), (ulong)size);
        const ulong late = partition->size - 1 - begin;
        ROLLED for (uint first = ITEM_ID; first < swaps; first += SWAPS * GROUP) {
            Stored a[SWAPS];
            Stored b[SWAPS];
            const uint held = count_held(first, GROUP, swaps, SWAPS);
            FOR_HELD(i, held, SWAPS, a[i] = in.keys[begin + first + i * GROUP];
                     b[i] = in.keys[late - (first + i * GROUP)])
            FOR_HELD(i, held, SWAPS, home.keys[begin + first + i * GROUP] = b[i];
                     home.keys[late - (first + i * GROUP)] = a[i])
        }
    } else if (WRITES_HOME(level) || level.apart) {
        copy_entries(in, home, begin, size, is_single_valued(partition), decode((Key)partition->least, flip));
    }
}

GROUP_KERNEL void split(REGION_PARAMETER(tables), Level level, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(out),
                        ARRAYS_PARAMETER(home), ulong flip, global uint* tally) {
    local SplitSpace space;
    global uchar* tables = REGION(tables);
    const Chunk chunk = find_chunk(tables, level, CHUNK_OF_TILE(level));
    const uint skipped = min(((uint)get_group_id(0) & (level.chunk_tiles - 1)) * TILE, chunk.size);
    const ulong begin = chunk.begin + skipped;
    uint size = min(chunk.size - skipped, (uint)TILE);
    ON_GPU_RETURN_IF(size == 0)
    global const Partition* partition = LIST(Partition, tables, level.partitions) + chunk.partition;
    // In a settled partition the counts tell every key, so keys are not moved, and are written once, at home.
    const bool settled = size > 0 && partition->cut.settled;
    const bool moves = !proven_trends(partition) && (VALUE_BITS || !settled);
    Arrays in = ARRAYS(in);
    in.keys += VALUE_BITS ? 0 : partition->gap;
    if (size > 0 && !moves) {
        if (proven_trends(partition)) {
            pass_through(level, partition, begin, size, in, ARRAYS(home), flip);
        }
#if !VALUE_BITS
        if (settled) {
            write_settled(tables, level, chunk.partition, home_keys + home_keys_at, begin, size, flip);
        }
#endif
        ON_GPU_RETURN_IF(true)
        size = 0;
    }
    const bool lands_home = settled && (level.indices || level.direct);
    const bool moves_keys = !VALUE_BITS || !settled || ((WRITES_HOME(level) || lands_home) && home_keys);
    Arrays out = lands_home ? ARRAYS(home) : ARRAYS(out);
    out.keys = moves_keys ? out.keys + partition->begin : 0;
    out.values += VALUE_BITS ? partition->begin : 0;
    split_tile(tables, level, chunk.partition, in, begin, size, out, flip, &space);
#if VALUE_BITS
    tally_tile(size > 0 ? tally : 0, space.repaired != 0);
#endif
}
