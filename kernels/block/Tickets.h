// Groups a tile by bucket without moving its entries. What is ranked are tickets: a bucket in the high half, and a
// position in the tile in the low half. The grouping is stable exactly if the tickets rise.
//
// The including file first defines ITEMS (the most entries for each work-item), TILE, BUCKETS and CLUMPS.
#include "core/Keys.h"

typedef uint Item;
#define ITEM_MAX UINT_MAX
#define item_less(a, b) ((a) < (b))
#define PAIRED 0
#include "block/StableRank.h"

#define bucket_on HIGH_HALF
#define position_on LOW_HALF

typedef union {
    Counters counters;
    Item tickets[SLOT(CEIL_DIV(TILE, RUN) * RUN)];
} TicketSpace;

#define UNRANKED(i) ticket[i]
#define ADD_RANK(i, rank) ticket[i] = JOIN_HALVES(ticket[i], rank)

// Each ticket comes as a bucket alone.
INLINE void count_tickets(uint* ticket, uint held, uint size, local TicketSpace* space) {
    COUNT_IN_TEAM(&space->counters, held, ITEMS, size, UNRANKED, ADD_RANK)
}

// Once the columns are laid out: gives the tickets at the places ITEM_ID, ITEM_ID + GROUP, .. of the grouped tile. The
// held entries are every LANES-th from `first` on. `repaired` tells afterwards whether the ranks were wrong.
INLINE
void order_tickets(uint* ticket, uint held, uint first, uint size, local TicketSpace* space, local uint* repaired) {
    local Item* tickets = space->tickets;
    const uint id = ITEM_ID;
    FOR_HELD(i, held, ITEMS, ticket[i] += TEAM_START(&space->counters, bucket_on(ticket[i])))
    if (id == 0) {
        *repaired = 0;
    }
    SYNC();
    FOR_HELD(i, held, ITEMS, tickets[SLOT(LOW_HALF(ticket[i]))] = WITH_LOW_HALF(ticket[i], first + i * LANES))
    pad_tile(tickets, size);
    SYNC();
    const uint written = count_held(id, GROUP, size, ITEMS);
    FOR_HELD(i, written, ITEMS, ticket[i] = tickets[SLOT_AFTER(id, i * GROUP)])
    const bool stable = is_in_order(tickets, size, repaired, 0);
    ON_GPU_RETURN_IF(stable)
    repair_tile(tickets, stable ? 0 : size);
    FOR_HELD(i, written, ITEMS, ticket[i] = tickets[SLOT_AFTER(id, i * GROUP)])
    SYNC();
}
