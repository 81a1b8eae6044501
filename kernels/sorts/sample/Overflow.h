// Places a sorted piece of a bucket that is too large for one work-group. The group reads the bucket's other pieces,
// and counts where their keys fall among its own. Equal keys count in earlier pieces and not in later ones, so the
// result is stable. No piece needs another's result, so all run in the same launch.
#include "block/TileSort.h"
#include "sorts/sample/Gather.h"

#define PIECE_ROWS (OVERFLOW_PIECE(TILE) / GROUP)

// The tile's memory holds the shifts of a piece's runs, and then how many keys of the other pieces come before the one
// at each place.
#define SHIFTS(space) ((local Count*)(space)->second.tile)
#define OTHERS_BEFORE(space) ((local uint*)(SHIFTS(space) + OVERFLOW_PIECE(TILE)))

// The piece's keys in order. A search's probes are whole rows apart, so one unused slot in each spreads them over the
// banks.
#define SORTED_KEY(space, place) (space)->first.keys[(place) + (place) / (128 / (uint)sizeof(Key))]

// The piece's `size` keys are at SORTED_KEY. A barrier comes before the call.
INLINE void count_others(global const uchar* tables, Task task, uint size, Arrays in, Key flip, local TileSpace* space,
                         local RunMap* map) {
    FRESH_IDS(space->zero)
    local uint* counts = OTHERS_BEFORE(space);
    local Count* shifts = SHIFTS(space);
    global const KeyCell* keys = in.keys + task.runs.base;
    const uint rows = !ON_CPU || size > 0 ? PIECE_ROWS : 0;
    FOR_HELD(i, rows, PIECE_ROWS, counts[i * GROUP + ITEM_ID] = 0)
    Walk walk = {0, 0};
    ROLLED for (uint other = 0; WHILE_BUSY((ulong)(other + 1) * task.full < task.size, other == 0); ++other) {
        const bool earlier = other < task.piece;
        const uint number = earlier ? other : other + 1;
        const uint theirs = size_of_piece(task, number);
        map_runs(tables, in, task.runs, &walk, (Count)number * task.full, theirs, map, shifts);
        const uint first = FIRST_HELD(PIECE_ROWS);
        const uint held = count_held(first, LANES, theirs, PIECE_ROWS);
        Key key[PIECE_ROWS] = {0};
        FOR_ROWS(i, held, PIECE_ROWS, key[i] = KEY_IN(keys[source_at(first, i < held ? i * LANES : 0, map, shifts)]))
        // Those of a later piece come after equal ones, as a key one greater would. None is greater than the last.
        uint below[PIECE_ROWS];
        UNROLL for (uint i = 0; i < PIECE_ROWS; ++i) {
            key[i] = encode((Stored)key[i], flip);
            below[i] = !earlier && key[i] == ~(Key)0 ? size : 0;
            key[i] += earlier ? 0 : 1;
        }
        ROLLED for (uint step = held > 0 ? 1U << (31 - clz(size)) : 0; step > 0; step /= 2) {
            UNROLL for (uint i = 0; i < PIECE_ROWS; ++i) {
                const uint probe = min(below[i] + step, size);
                below[i] = SORTED_KEY(space, probe - 1) < key[i] ? probe : below[i];
            }
        }
        FOR_ROWS(i, held, PIECE_ROWS, atomic_add(counts + min(below[i], size - 1), i < held && below[i] < size ? 1 : 0))
        SYNC();
    }
    local uint* mine = counts + ITEM_ID * PIECE_ROWS;
    uint sum = 0;
    FOR_HELD(i, rows, PIECE_ROWS, sum += mine[i])
    sum = (uint)group_scan(sum, (local uint*)map->walk.spare);
    FOR_HELD(i, rows, PIECE_ROWS, sum += mine[i]; mine[i] = sum)
    SYNC();
}

// Writes a sorted piece among the others. `out` starts at the bucket. A size of 0 writes nothing.
INLINE void write_among_others(global const uchar* tables, global const Task* listed, uint size, Sorted sorted,
                               Arrays in, Arrays out, Key flip, local TileSpace* space, local RunMap* map) {
    FRESH_IDS(space->zero)
    Key key[PIECE_ROWS] = {0};
    uint origin[PIECE_ROWS] = {0};
    const uint held = count_held(ITEM_ID, GROUP, size, PIECE_ROWS);
    FOR_HELD(i, held, PIECE_ROWS, const Item item = ITEM_AT(space, i * GROUP + ITEM_ID); origin[i] = POSITION_OF(item);
             key[i] = key_on(sorted, item, space))
    SYNC();
    FOR_HELD(i, held, PIECE_ROWS, SORTED_KEY(space, i * GROUP + ITEM_ID) = key[i])
    SYNC();
    Task task = size > 0 ? *listed : plain_task(0, 0);
    task.runs.ahead = task.runs.joined = 0;
    count_others(tables, task, size, in, flip, space, map);
#define TARGET(place) ((place) + OTHERS_BEFORE(space)[place])
    ROLLED for (uint place = ITEM_ID; place < size && (!VALUE_BITS || out.keys); place += GROUP) {
        KEY_IN(out.keys[TARGET(place)]) = decode(SORTED_KEY(space, place), flip);
    }
#if VALUE_BITS
    Walk walk = {0, 0};
    map_runs(tables, in, task.runs, &walk, (Count)task.piece * task.full, size, map, SHIFTS(space));
    Value value[PIECE_ROWS] = {0};
    FOR_HELD(i, held, PIECE_ROWS,
             value[i] = VALUE_IN((in.values + task.runs.base)[source_at(origin[i], 0, map, SHIFTS(space))]))
    FOR_HELD(i, held, PIECE_ROWS, VALUE_IN(out.values[TARGET(i * GROUP + ITEM_ID)]) = value[i])
#endif
}
