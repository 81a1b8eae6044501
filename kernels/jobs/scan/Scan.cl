// A scan in two launches: the first sums the tiles, and the second scans each.
#include "jobs/scan/Tile.h"

ANY_KERNEL void sum_tiles(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(upper)) {
    OPEN_KERNEL()
    local Pyramid pyramid;
    local LatestBlocks latest;
    const ulong count = BOUNDS.count;
    const Span stripe = aligned_stripe(count, TILE);
    const uint levels = stripe_levels(count, get_num_groups(0));
    ROLLED for (ulong begin = stripe.begin; WHILE_BUSY(begin < stripe.end, begin == stripe.begin); begin += TILE) {
        load_tile(KEYS(in), begin, stripe.end, 0, &pyramid);
        raise_from(TILE / 8, &pyramid);
        if (ITEM_ID == 0 && begin < stripe.end) {
            keep_tile(pyramid.nodes[1], begin / TILE, levels, (global Number*)REGION(upper), latest);
        }
    }
}

ANY_KERNEL void scan_tiles(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(upper), SUMS_PARAMETER) {
    OPEN_KERNEL()
    const Sums out = SUMS;
    local Pyramid pyramid;
    const ulong count = BOUNDS.count;
    const Span stripe = aligned_stripe(count, TILE);
    const uint levels = stripe_levels(count, get_num_groups(0));
    global const Number* upper = (global const Number*)REGION(upper);
    load_stripes(upper, count, levels, &pyramid);
    const Number before_stripe = add_blocks_before(0, get_group_id(0), 1, &pyramid);
    ROLLED for (ulong begin = stripe.begin; WHILE_BUSY(begin < stripe.end, begin == stripe.begin); begin += TILE) {
        Number before_tile = before_stripe;
        ROLLED for (uint level = begin < stripe.end ? levels : 0; level-- > 0;) {
            const ulong block = begin / TILE >> level;
            before_tile += block % 2 != 0 ? upper[UPPER_AT(level, block - 1)] : NOTHING;
        }
        SYNC();
        load_tile(KEYS(in), begin, stripe.end, 0, &pyramid);
        raise_from(TILE / 8, &pyramid);
        write_sums(before_tile, begin, stripe.end, count, out, &pyramid);
    }
    if (count == 0) {
        write_sums(0, 0, 0, 0, out, &pyramid);
    }
}
