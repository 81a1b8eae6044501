// The local memory in which a work-group sorts up to TILE items.
//
// The items are unsigned integers. The including file first defines ITEM_BITS, and TIE_BITS: how many of the lowest are
// a position, and so arrive in order.
#include "block/Group.h"

#if ITEM_BITS == 64
typedef ulong Item;
#else
typedef uint Item;
#endif
#define ITEM_MAX (~(Item)0)
#define ITEM_IS_LONG (ITEM_BITS == 64)
#define item_less(a, b) ((a) < (b))
#include "block/TileMerge.h"

#define TILE (GROUP * RUN)

// Three vectors of counters a work-item: an odd stride, which spreads vector accesses over the banks.
#define COUNTER_VECTORS 3

// A digit of a radix pass is two stretches of a key's bits, so that it can skip constant ones.
typedef struct {
    uint low_shift, low_mask, high_shift, high_mask;
} TileDigit;

typedef struct {
    uint4 counters[GROUP * COUNTER_VECTORS];
    union {
        Item tile[SLOT(TILE)];
        uint spare[SPARE_WORDS];
    } shared;
    // The radix passes read these again after each barrier. A compiler then keeps nothing derived from them in
    // registers.
    TileDigit digit;
    Item base, low;
    uint varying[2];  // the bits in which the keys differ
    uint crowd;       // the most items in one bin
    uint strays;      // whether an item was seen far from its place
    uint disordered;
    uint zero;     // for FRESH_IDS
    uint recheck;  // for the sort's caller
} TileSpace;
