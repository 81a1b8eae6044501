// Top-k for a small k, with one work-group for each segment.
#include "jobs/top/Pick.h"

ANY_KERNEL void pick(BOUNDS_PARAMETER, KEYS_PARAMETER(in), KEYS_PARAMETER(leaders), uint4 level_starts, uint levels,
                     uint bits, ulong top, ARRAYS_PARAMETER(out), uint local_indices, ulong flip) {
    OPEN_KERNEL()
    local PickSpace space;
    const Span segment = span_of_segment(BOUNDS, get_group_id(0));
    const uint picked =
        pick_first(KEYS(in), segment, KEYS(leaders), level_starts, levels, bits, (uint)top, flip, &space);
    for (uint i = ITEM_ID; i < picked; i += GROUP) {
        write_picked(KEYS(in), space.list.ids[i], local_indices ? segment.begin : 0, ARRAYS(out),
                     get_group_id(0) * top + i);
    }
}
