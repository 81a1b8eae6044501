// Reduces the values of each run of equal keys, after groups/Groups.cl has marked where runs start. The first launch
// takes the runs that lie within a tile, and the second the last run of each tile.
#include "jobs/reduce/Tile.h"

ANY_KERNEL void reduce_tiles(BOUNDS_PARAMETER, global const Label* labels, ulong labels_at, KEYS_PARAMETER(in),
                             REGION_PARAMETER(marks), REGION_PARAMETER(counts), REGION_PARAMETER(upper),
                             REGION_PARAMETER(edges), LISTING_PARAMETER) {
    OPEN_KERNEL()
    local TileSpace space;
    local LatestBlocks latest;
    const Listing out = LISTING;
    const ulong count = BOUNDS.count;
    const Span stripe = aligned_stripe(count, TILE);
    const uint levels = stripe_levels(count, get_num_groups(0));
    uint runs = sum_of_stripes((global const uint*)REGION(counts), 0, get_group_id(0), space.spare);
    ROLLED for (ulong begin = stripe.begin; WHILE_BUSY(begin < stripe.end, begin == stripe.begin); begin += TILE) {
        uint marks[MARKS_EACH];
        for (uint i = 0; i < MARKS_EACH; ++i) {
            const ulong at = begin + MY_EIGHT(i);
            marks[i] = at < stripe.end ? REGION(marks)[at / 8] : 0;
            if (marks[i] != 0 && distinct) {
                prefetch_line((global const uchar*)(labels + labels_at + at));
            }
        }
        load_tile(KEYS(in), begin, stripe.end, flip, &space.pyramid);
        const uint found = list_starts(marks, &space);
        raise_from(TILE / 8, &space.pyramid);
        // Three different waves do these, beside the listing.
        global Edges* edges = (global Edges*)REGION(edges) + begin / TILE;
        if (ITEM_ID == GROUP - 1 && begin < stripe.end) {
            edges->runs = runs + found;
            keep_tile(space.pyramid.nodes[1], begin / TILE, levels, (global Number*)REGION(upper), latest);
        }
        if (ITEM_ID == GROUP * 3 / 4 && begin < stripe.end) {
            edges->head = sum_of_part(0, &space);
        }
        if (ITEM_ID == GROUP / 2 && begin < stripe.end) {
            edges->tail = sum_of_part(found, &space);
        }
        list_runs(labels + labels_at + begin, found, runs, out, &space);
        runs += found;
        SYNC();
    }
}

// The first tile after this one in which a run starts, or else `tiles`.
INLINE ulong next_with_start(global const Edges* edges, ulong tile, ulong tiles) {
    const Key runs = edges[tile].runs;
    ulong step = 1;
    ROLLED for (; tile + step < tiles && edges[tile + step].runs == runs; step *= 2) {
        tile += step;
    }
    ROLLED for (step /= 2; step > 0; step /= 2) {
        tile += tile + step < tiles && edges[tile + step].runs == runs ? step : 0;
    }
    return tile + 1;
}

ANY_KERNEL void join_tiles(BOUNDS_PARAMETER, uint stripes, REGION_PARAMETER(upper), REGION_PARAMETER(edges),
                           KEYS_PARAMETER(out), ulong room, ulong flip, global Value* number, ulong number_at) {
    OPEN_KERNEL()
    local Pyramid above;
    const ulong count = BOUNDS.count;
    const ulong tiles = CEIL_DIV(count, TILE);
    const uint levels = stripe_levels(count, stripes);
    global const Number* upper = (global const Number*)REGION(upper);
    global const Edges* edges = (global const Edges*)REGION(edges);
    load_stripes(upper, count, levels, &above);
    FOR_MY_SHARE(tile, tiles) {
        const Key runs = edges[tile].runs;
        if (runs > (tile > 0 ? edges[tile - 1].runs : 0) && runs <= room) {
            ulong begin = tile + 1;
            ulong end = next_with_start(edges, tile, tiles);
            Number before = edges[tile].tail;
            Number after = end < tiles ? edges[end].head : NOTHING;
            ROLLED for (uint level = 0; level < levels && begin < end; ++level, begin = (begin + 1) / 2, end /= 2) {
                before = JOIN(before, begin % 2 != 0 ? upper[UPPER_AT(level, begin)] : NOTHING);
                after = JOIN(end % 2 != 0 ? upper[UPPER_AT(level, end - 1)] : NOTHING, after);
            }
            KEYS(out)[runs - 1] = result_of(sum_between(before, (uint)begin, (uint)end, after, &above), flip);
        }
    }
    if (get_global_id(0) == 0) {
        report_runs(tiles > 0 ? edges[tiles - 1].runs : 0, room, number + number_at, FAULTS);
    }
}
