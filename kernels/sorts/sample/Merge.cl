// Merges the sorted pieces of a small input from the scratch arrays into the caller's. A key's place is its
// position in its own piece, plus the keys of each other piece that come before it, which a binary
// search finds. Equal keys count in earlier pieces and not in later ones, so the merge is stable.
#include "sorts/sample/Lists.h"

// To overlap their loads, a work-item runs its searches in this many pieces side by side.
#define SEARCHES 4

// A key's rank in the other pieces from the `first` of them on.
INLINE uint rank_in_others(global const KeyCell* all, Task task, uint first, Key key, Key flip) {
    global const KeyCell* keys[SEARCHES];
    uint size[SEARCHES];
    UNROLL for (uint p = 0; p < SEARCHES; ++p) {
        const uint piece = first + p + (first + p >= task.piece);
        size[p] = size_of_piece(task, piece);
        keys[p] = all + (size[p] > 0 ? piece * task.full : 0);
    }
    uint below[SEARCHES] = {0};
    ROLLED for (uint step = 1U << (31 - clz(task.full)); step > 0; step /= 2) {
        Key other[SEARCHES];
        UNROLL for (uint p = 0; p < SEARCHES; ++p) {
            other[p] = encode(KEY_IN(keys[p][below[p] + step <= size[p] ? below[p] + step - 1 : 0]), flip);
        }
        UNROLL for (uint p = 0; p < SEARCHES; ++p) {
            const bool before = other[p] < key || (other[p] == key && first + p < task.piece);
            below[p] += before && below[p] + step <= size[p] ? step : 0;
        }
    }
    uint rank = 0;
    UNROLL for (uint p = 0; p < SEARCHES; ++p) {
        rank += below[p];
    }
    return rank;
}

// A work-item takes one key.
GROUP_KERNEL void merge(uint count, uint full, ARRAYS_PARAMETER(scratch), ARRAYS_PARAMETER(home), ulong flip) {
    const Arrays scratch = ARRAYS(scratch);
    const uint source = get_global_id(0);
    if (source >= count) {
        return;
    }
    Task task = plain_task(0, count);
    task.full = full;
    task.piece = source / full;
    const Key key = encode(KEY_IN(scratch.keys[source]), flip);
    uint target = source - task.piece * full;
    for (uint other = 0; (other + 1) * full < count; other += SEARCHES) {
        target += rank_in_others(scratch.keys, task, other, key, flip);
    }
    move_entry(scratch, source, ARRAYS(home), target);
}
