// Groups a tile by bucket without moving its entries. What is ranked are tickets: a bucket in the high half, and a
// position in the tile in the low half. The grouping is stable exactly if the tickets rise.
//
// The including file first defines ITEMS (the most entries for each work-item), TILE, BUCKETS and COLUMN_BITS.
#include "core/Keys.h"

typedef uint Item;
#define ITEM_MAX UINT_MAX
#define item_less(a, b) ((a) < (b))
#define RAGGED 0
#include "block/StableRank.h"

#define bucket_on HIGH_HALF
#define position_on LOW_HALF

typedef union {
    Counters counters;
    Item tickets[SLOT(CEIL_DIV(TILE, RUN) * RUN)];
} TicketSpace;

// Fills up the last run, for the check.
INLINE void pad_tile(local Item* tile, uint size) {
    ROLLED for (uint position = size + ITEM_ID; position < CEIL_DIV(size, RUN) * RUN; position += GROUP) {
        tile[SLOT(position)] = ITEM_MAX;
    }
}

// Once the columns are laid out: gives the tickets at the places ITEM_ID, ITEM_ID + GROUP, .. of the grouped tile. The
// held entries are every LANES-th from `first` on. `repaired` tells afterwards whether the ranks were wrong.
INLINE
void order_tickets(uint* ticket, uint held, uint first, uint size, local TicketSpace* space, local uint* repaired) {
    local Item* tickets = space->tickets;
    const uint id = ITEM_ID;
    const uint origin = team_origin(&space->counters);
    FOR_ROWS(i, held, ITEMS, ticket[i] += TEAM_START(&space->counters, origin, bucket_on(ticket[i])))
    if (id == 0) {
        *repaired = 0;
    }
    SYNC();
    FOR_HELD(i, held, ITEMS, tickets[SLOT(LOW_HALF(ticket[i]))] = WITH_LOW_HALF(ticket[i], first + i * LANES))
    pad_tile(tickets, size);
    SYNC();
    const uint written = count_held(id, GROUP, size, ITEMS);
    FOR_HELD(i, written, ITEMS, ticket[i] = ITEM_AFTER(tickets, id, i * GROUP))
    const bool stable = is_in_order(tickets, size, repaired, 0);
    ON_GPU_RETURN_IF(stable)
    repair_tile(tickets, stable ? 0 : size);
    FOR_HELD(i, written, ITEMS, ticket[i] = ITEM_AFTER(tickets, id, i * GROUP))
    SYNC();
}
