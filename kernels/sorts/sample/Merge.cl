// Merges the sorted pieces of a bucket from the scratch arrays into the caller's. A key's place is its
// position in its own piece, plus the keys of each other piece that come before it, which a binary
// search finds. Equal keys count in earlier pieces and not in later ones, so the merge is stable.
//
// To overlap their loads, a work-item runs its searches side by side: those of KEYS_EACH keys, in
// PIECES_EACH pieces (build options).
#include "sorts/sample/Lists.h"

#if KEYS_EACH < 1 || PIECES_EACH < 1
#error "KEYS_EACH and PIECES_EACH must be 1 or more"
#endif

#define FOR_SEARCHES(k, p) UNROLL for (uint k = 0; k < KEYS_EACH; ++k) UNROLL for (uint p = 0; p < PIECES_EACH; ++p)

// Adds to each key's target its rank in the other pieces from the `first` of them on.
INLINE void add_ranks(global const Stored* bucket, Task task, uint full, uint first, const Key* key, ulong* target,
                      Key flip) {
    global const Stored* keys[PIECES_EACH];
    uint size[PIECES_EACH];
    UNROLL for (uint p = 0; p < PIECES_EACH; ++p) {
        const uint piece = first + p + (first + p >= task.piece);
        size[p] = piece < task.pieces ? size_of_piece(task, full, piece) : 0;
        keys[p] = bucket + (piece < task.pieces ? (ulong)piece * full : 0);
    }
    uint below[KEYS_EACH][PIECES_EACH] = {{0}};
    ROLLED for (uint step = 1U << (31 - clz(full)); step > 0; step /= 2) {
        Key other[KEYS_EACH][PIECES_EACH];
        FOR_SEARCHES(k, p) {
            other[k][p] = encode(keys[p][below[k][p] + step <= size[p] ? below[k][p] + step - 1 : 0], flip);
        }
        FOR_SEARCHES(k, p) {
            const bool before = other[k][p] < key[k] || (other[k][p] == key[k] && first + p < task.piece);
            below[k][p] += before && below[k][p] + step <= size[p] ? step : 0;
        }
    }
    FOR_SEARCHES(k, p) {
        target[k] += below[k][p];
    }
}

// `merges` lists the numbers of the tasks that are pieces to merge. `blocks` work-groups cover one.
GROUP_KERNEL void merge(REGION_PARAMETER(tables), ulong list, ulong merges, Task whole, uint blocks,
                        ARRAYS_PARAMETER(scratch), ARRAYS_PARAMETER(home), ulong flip) {
    global uchar* tables = REGION(tables);
    const Arrays scratch = ARRAYS(scratch);
    const uint tasks = tables ? LENGTHS(tables)->merges : whole.pieces;
    for (uint block = get_group_id(0); block / blocks < tasks; block += get_num_groups(0)) {
        const Task task =
            find_task(tables, list, whole, tables ? LIST(uint, tables, merges)[block / blocks] : block / blocks);
        const uint full = piece_size(task);
        const uint first = block % blocks * (GROUP * KEYS_EACH) + ITEM_ID;
        const uint held = count_held(first, GROUP, size_of_piece(task, full, task.piece), KEYS_EACH);
        const ulong source = task.begin + (ulong)task.piece * full + first;
        Key key[KEYS_EACH];
        ulong target[KEYS_EACH];
        UNROLL for (uint k = 0; k < KEYS_EACH; ++k) {
            key[k] = k < held ? encode(scratch.keys[source + k * GROUP], flip) : 0;
            target[k] = task.begin + first + k * GROUP;
        }
        for (uint other = 0; held > 0 && other < task.pieces - 1; other += PIECES_EACH) {
            add_ranks(scratch.keys + task.begin, task, full, other, key, target, flip);
        }
        FOR_HELD(k, held, KEYS_EACH, move_entry(scratch, source + k * GROUP, ARRAYS(home), target[k]))
    }
}
