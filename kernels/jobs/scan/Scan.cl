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

ANY_KERNEL void scan_tiles(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(upper), RESULTS_PARAMETER) {
    OPEN_KERNEL()
    const Results out = RESULTS;
    local Pyramid pyramid;
    local BlockList list;
    const ulong count = BOUNDS.count;
    const Span stripe = aligned_stripe(count, TILE);
    const uint levels = stripe_levels(count, get_num_groups(0));
    global const Number* upper = (global const Number*)REGION(upper);
    load_stripes(upper, count, levels, &pyramid);
    const ulong group = get_group_id(0);
    FOR_MY_BLOCKS(level, group) {
        list[BLOCK_AT(group, level)] = pyramid.nodes[((TILE + group) >> level) - 1];
    }
    ROLLED for (ulong begin = stripe.begin; WHILE_BUSY(begin < stripe.end, begin == stripe.begin); begin += TILE) {
        SYNC();
        FOR_MY_BLOCKS(level, (begin - stripe.begin) / TILE) {
            list[BLOCK_AT(begin / TILE, level)] = upper[UPPER_AT(level, (begin / TILE >> level) - 1)];
        }
        load_tile(KEYS(in), begin, stripe.end, 0, &pyramid);
        raise_from(TILE / 8, &pyramid);
        write_sums(list, begin, stripe.end, count, out, &pyramid);
    }
    if (count == 0) {
        write_sums(list, 0, 0, 0, out, &pyramid);
    }
}
