// Sorts a piece of keys and values, stably, as tickets: a key's distance from a base, above its position.
//
// Long keys that lie far apart do not fit a ticket, so a few of their lowest bits, their tails, are left out. In the
// rare piece where those bits matter, a merge sort orders each run of tickets that tie.
#include "block/TileSort.h"

typedef union {
    TileSpace tickets;
    Value values[TILE];
} FinishSpace;

#define POSITION_OF(ticket) ((uint)(ticket) & ((1U << TIE_BITS) - 1))
#define TICKET_AT(space, position) (space)->shared.tile[SLOT(position)]

// Between sorts, the counters' memory holds the tails, by position in the input.
#define TAILS(space) ((local ushort*)(space)->counters)

// How a piece's keys become tickets.
typedef struct {
    global const Stored* keys;
    Key flip, base;
    uint tail_bits;
} Ticketing;

INLINE Item ticket_for(Ticketing how, Key key, uint position) {
    return (Item)((key - how.base) >> how.tail_bits) << TIE_BITS | position;
}

// Reads the tails, and returns whether they are in order wherever the sorted tickets tie.
INLINE bool tails_agree(Ticketing how, uint size, local TileSpace* space) {
    FRESH_IDS(space->zero)
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    uint low[RUN] = {0};
    FOR_HELD(i, held, RUN, low[i] = (uint)(encode(how.keys[first + i * LANES], how.flip) - how.base))
    FOR_HELD(i, held, RUN, TAILS(space)[first + i * LANES] = (ushort)(low[i] & ((1U << how.tail_bits) - 1)))
    SYNC();
    bool agree = true;
    _Pragma("unroll 4") for (uint position = ITEM_ID + 1; position < size; position += GROUP) {
        const Item left = TICKET_AT(space, position - 1);
        const Item right = TICKET_AT(space, position);
        if ((left ^ right) >> TIE_BITS == 0) {
            agree &= TAILS(space)[POSITION_OF(left)] <= TAILS(space)[POSITION_OF(right)];
        }
    }
    if (!agree) {
        atomic_or(&space->recheck, 1U);
    }
    SYNC_GLOBAL();
    return space->recheck == 0;
}

// Replaces each sorted ticket's key by where its run of ties starts, and its tail.
INLINE void ticket_the_ties(uint size, local TileSpace* space) {
    FRESH_IDS(space->zero)
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    uint start[RUN] = {0};
    ROLLED for (uint step = 1U << (TIE_BITS - 1); step > 0; step /= 2) {
        FOR_HELD(i, held, RUN, const uint probe = min(start[i] + step, size);
                 start[i] = TICKET_AT(space, probe - 1) >> TIE_BITS < TICKET_AT(space, first + i * LANES) >> TIE_BITS
                                ? probe
                                : start[i])
    }
    SYNC();
    FOR_HELD(
        i, held, RUN, const uint origin = POSITION_OF(TICKET_AT(space, first + i * LANES));
        TICKET_AT(space, first + i * LANES) = (Item)(start[i] << TIE_BITS | TAILS(space)[origin]) << TIE_BITS | origin)
    SYNC();
}

// Gives the tickets their keys back, after ticket_the_ties().
INLINE void restore_tickets(Ticketing how, uint size, local TileSpace* space) {
    ROLLED for (uint position = ITEM_ID; position < size; position += GROUP) {
        const uint origin = POSITION_OF(TICKET_AT(space, position));
        TICKET_AT(space, position) = ticket_for(how, encode(how.keys[origin], how.flip), origin);
    }
}

// Leaves the piece's tickets in order in the tile, and its tails in TAILS.
INLINE Ticketing sort_tickets(global const Stored* keys, uint size, Key flip, global uint* tally,
                              local TileSpace* space) {
    const uint held = count_held(FIRST_HELD(RUN), LANES, size, RUN);
    Key key[RUN] = {0};
    global const Stored* mine = keys + FIRST_HELD(RUN);
    FOR_HELD(i, held, RUN, key[i] = encode(mine[i * LANES], flip))
    open_tile(size, space);
    Key low = KEY_MAX;
    Key high = 0;
    FOR_HELD(i, held, RUN, low = min(low, key[i]); high = max(high, key[i]))
    group_extent(&low, &high, space->shared.spare);
    const Key base = size > 0 ? BASE_FOR(low, high) : high;
    const Ticketing how = {keys, flip, base,
                           CODE_BITS == 64 ? TIE_BITS - min((uint)clz(high - base), (uint)TIE_BITS) : 0};
    Item ticket[RUN] = {0};
    const uint first = FIRST_HELD(RUN);
    FOR_HELD(i, held > 0 ? RUN : 0, RUN, ticket[i] = ticket_for(how, key[i], first + i * LANES))

    sort_tile(ticket, held, RUN, size, 0, ticket_for(how, high, POSITION_OF(UINT_MAX)), tally, space);
#if CODE_BITS == 64
    ON_GPU_RETURN_VALUE_IF(how.tail_bits == 0, how)
    const uint tied = tails_agree(how, how.tail_bits > 0 ? size : 0, space) ? 0 : size;
    ON_GPU_RETURN_VALUE_IF(tied == 0, how)
    ticket_the_ties(tied, space);
    merge_sort_tile(space->shared.tile, tied);
    restore_tickets(how, tied, space);
    SYNC_GLOBAL();
#endif
    return how;
}

INLINE void sort_piece(Arrays in, Arrays out, ulong begin, uint size, Key flip, global uint* tally,
                       local FinishSpace* all) {
    ON_GPU_RETURN_IF(size == 0)
    local TileSpace* space = &all->tickets;
    const Ticketing how = sort_tickets(in.keys + begin, size, flip, tally, space);

    FRESH_IDS(space->zero)
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    global Stored* keys_out = out.keys + begin + first;
    global Value* values_out = out.values + begin + first;
    uint origin[RUN] = {0};
#define MINE(i) space->shared.tile[SLOT_AFTER(first, i * LANES)]
    if (out.keys) {
        FOR_HELD(i, held, RUN, const Item ticket = MINE(i); origin[i] = POSITION_OF(ticket);
                 const Key tail = how.tail_bits > 0 ? TAILS(space)[origin[i]] : 0;
                 keys_out[i * LANES] = decode(how.base + ((Key)(ticket >> TIE_BITS) << how.tail_bits | tail), flip))
    } else {
        FOR_HELD(i, held, RUN, origin[i] = POSITION_OF(MINE(i)))
    }
    FOR_HELD(i, in.values ? 0 : held, RUN, values_out[i * LANES] = (Value)begin + origin[i])
    ON_GPU_RETURN_IF(!in.values)
    Value value[RUN] = {0};
    global const Value* values_in = in.values + begin + first;
    FOR_HELD(i, in.values ? held : 0, RUN, value[i] = values_in[i * LANES])
    SYNC();
    FOR_HELD(i, held, RUN, all->values[first + i * LANES] = value[i])
    SYNC();
    FOR_HELD(i, in.values ? held : 0, RUN, values_out[i * LANES] = all->values[origin[i]])
}
