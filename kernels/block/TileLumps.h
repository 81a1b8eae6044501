// Finds the few bits that order a tile whose keys lie in tight lumps far apart, as small numbers and a sentinel do.
// Nearly every bit may vary among such keys. But their leading digit tells the lumps apart, and beside that only the
// bits that vary within a lump matter.
#include "block/TileSpace.h"

// A key's distance from the base, by its item.
#if TICKETS
#define DISTANCE_ON(item) (space->first.keys[POSITION_OF(item)] - base)
#else
#define DISTANCE_ON(item) (item)
#endif

// Picks those bits from the ones that are `varying` among the distances. It takes the memory of the counting.
INLINE Key find_telling_bits(const Item* item, uint size, Key varying, Key base, local TileSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, varying)
    SYNC();
    FRESH_IDS(space->zero)
    const uint held = count_held(FIRST_HELD(RUN), LANES, size, RUN);
    const uint shift = max(bit_length(varying), DIGIT_BITS) - DIGIT_BITS;
#define LUMP_OF(item) ((uint)(DISTANCE_ON(item) >> shift) % BUCKETS)
    // Any one item stands for each lump.
    local Item* chosen = (local Item*)COUNTING(space);
    uint last = BUCKETS;
    FOR_GUARDED_ROWS(
        i, has, held, RUN, false, const uint lump = LUMP_OF(item[i]);
        if (has && lump != last) { atomic_xchg(chosen + lump, item[i]); } last = lump)
    SYNC();
    Key inner = 0;
    FOR_GUARDED_ROWS(
        i, has, held, RUN, false, if (has) { inner |= DISTANCE_ON(item[i]) ^ DISTANCE_ON(chosen[LUMP_OF(item[i])]); })
    inner = (Key)group_or(inner, CODE_BITS, space->inner);
    return size > 0 ? varying & (inner | ~(Key)0 << shift) : varying;
}
