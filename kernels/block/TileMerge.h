// A merge sort of one tile in local memory, in O(n log n) whatever the input. Work-item t owns the
// RUN positions from t * RUN.
//
// The including file first defines Item, ITEM_MAX and item_less(a, b), which may look at `tile`, and ITEM_IS_LONG
// for a ulong.
#include "block/Group.h"
#include "core/Networks.h"

#define RUN 16

// One unused slot in each 128 bytes keeps the work-items' runs in different memory banks.
#define SLOT(position) ((position) + (position) / (sizeof(Item) == 4 ? 32U : 16U))

// tile[SLOT(position + offset)], in a form that folds to a constant distance when `offset` is whole rows of a wave.
#define ITEM_AFTER(tile, position, offset) \
    (*(GROUP >= 32 && LANES >= 8 ? (tile) + SLOT(position) + SLOT(offset) : (tile) + SLOT((position) + (offset))))

#if ITEM_IS_LONG
#define ORDER_ITEMS(a, b) order_longs(item + (a), item + (b));
#else
#define ORDER_ITEMS(a, b)                  \
    {                                      \
        const Item x = item[a];            \
        const Item y = item[b];            \
        item[a] = item_less(y, x) ? y : x; \
        item[b] = item_less(x, y) ? y : x; \
    }
#endif

// How many of the first `taken` items of the merge of [left, middle) and [middle, end) are left ones.
INLINE uint merge_path(local const Item* tile, uint left, uint middle, uint end, uint taken) {
    uint low = taken > end - middle ? taken - (end - middle) : 0;
    uint high = min(taken, middle - left);
    while (low < high) {
        const uint probe = (low + high) / 2;
        if (item_less(tile[SLOT(middle + taken - 1 - probe)], tile[SLOT(left + probe)])) {
            high = probe;
        } else {
            low = probe + 1;
        }
    }
    return low;
}

// Sorts a work-item's own run, and pads it if there are fewer than RUN items `left`.
INLINE void sort_run(local Item* tile, uint left) {
    local Item* run = tile + SLOT(ITEM_ID * RUN);
#if TICKETS
    // Tickets seldom come here, and a network of their comparisons would take long to compile.
    ROLLED for (uint i = 0; i < RUN; ++i) {
        const Item next = i < left ? run[i] : ITEM_MAX;
        uint place = i;
        ROLLED for (; place > 0 && item_less(next, run[place - 1]); --place) {
            run[place] = run[place - 1];
        }
        run[place] = next;
    }
#else
    Item item[RUN];
    UNROLL for (uint i = 0; i < RUN; ++i) {
        item[i] = i < left ? run[i] : ITEM_MAX;
    }
    SORT_16(ORDER_ITEMS)
    UNROLL for (uint i = 0; i < RUN; ++i) {
        run[i] = item[i];
    }
#endif
}

// Sorts each `block` of the first `size` items, where `block` is RUN times a power of two; a size of 0 costs
// nothing. The tile has room for whole runs. A barrier comes before the call, and the result is ready after it.
INLINE void merge_sort_blocks(local Item* tile, uint size, uint block) {
    const uint first = ITEM_ID * RUN;
    const uint whole = CEIL_DIV(size, RUN) * RUN;
    ROLLED for (uint width = RUN / 2; WHILE_BUSY(width < min(whole, block), width < RUN); width *= 2) {
        if (width < RUN && first < size) {
            sort_run(tile, size - first);
        }
        const uint left = first & ~(2 * width - 1);
        const uint middle = left + width;
        const uint end = min(middle + width, whole);
        Item item[RUN] = {0};
        const bool changed =
            first < size && width >= RUN && middle < end && item_less(tile[SLOT(middle)], tile[SLOT(middle - 1)]);
        if (changed) {
            const uint from_left = merge_path(tile, left, middle, end, first - left);
            uint a = left + from_left;
            uint b = middle + (first - left - from_left);
            // Only an item that equals ITEM_MAX can tie with a spent side, so either may be taken.
            Item x = a < middle ? tile[SLOT(a)] : ITEM_MAX;
            Item y = b < end ? tile[SLOT(b)] : ITEM_MAX;
            UNROLL for (uint i = 0; i < RUN; ++i) {
                const bool right = item_less(y, x);
                item[i] = right ? y : x;
                a += !right;
                b += right;
                const uint next = right ? b : a;
                const Item fresh = next < (right ? end : middle) ? tile[SLOT(next)] : ITEM_MAX;
                x = right ? x : fresh;
                y = right ? fresh : y;
            }
        }
        SYNC();
        if (changed) {
            UNROLL for (uint i = 0; i < RUN; ++i) {
                tile[SLOT(first) + i] = item[i];
            }
        }
        SYNC();
    }
}

INLINE void merge_sort_tile(local Item* tile, uint size) {
    merge_sort_blocks(tile, size, UINT_MAX);
}
