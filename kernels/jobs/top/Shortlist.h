// A work-group keeps the first k of a stream of entries, in local memory. An entry is a key and an id, which orders
// equal keys. Entries up to a limit are added to a list. When the list is full, the limit is lowered as far as still
// leaves k of them, and the others are dropped.
//
// Build options: ROOM (the list's length, a power of two and at least 2k).
#include "block/Window.h"

#if !IS_POWER_OF_TWO(ROOM) || ROOM < GROUP
#error "ROOM must be a power of two, and no less than GROUP"
#endif

typedef struct {
    Key key;
    uint id;
} Entry;

typedef struct {
    WindowSpace window;
    Key keys[ROOM];
    uint ids[ROOM];
    uint filled;  // above ROOM if some entries found no place
} Shortlist;

// With || and &&, rusticl 25 crashes.
INLINE bool is_within(Key key, uint id, Entry limit) {
    return (key < limit.key) | ((key == limit.key) & (id <= limit.id));
}

// A limit that keeps from k to `most` of the first `size` entries, whose ids are below `ids`. It narrows a window on
// the keys, and if too many entries then share one key, on the ids of those.
INLINE Entry find_limit(uint size, uint k, uint most, uint ids, local Shortlist* list) {
    Window window = {KEY_MAX, 0, k - 1, size};
    for (uint i = ITEM_ID; i < size; i += GROUP) {
        window.low = min(window.low, list->keys[i]);
        window.high = max(window.high, list->keys[i]);
    }
    group_extent(&window.low, &window.high, list->window.spare);
    bool by_id = false;
    Key tied = 0;
    ROLLED while (true) {
        if (window.low == window.high && !by_id) {
            by_id = true;
            tied = window.low;
            window.low = 0;
            window.high = ids - 1;
        }
        clear_window_bins(&list->window);
        SYNC();
        const uint shift = bin_shift(window);
        for (uint i = ITEM_ID; i < size; i += GROUP) {
            if (!by_id || list->keys[i] == tied) {
                count_in_window(window, shift, by_id ? list->ids[i] : list->keys[i], &list->window);
            }
        }
        SYNC();
        window = narrow_window(window, &list->window);
        if (size == 0 || window.size - window.rank - 1 <= most - k) {
            const Entry limit = {by_id ? tied : window.high, by_id ? (uint)window.high : UINT_MAX};
            return limit;
        }
    }
}

// If the list has more than `most` entries, lowers the limit and drops some. A barrier comes before and after.
INLINE Entry shorten(Entry limit, uint k, uint most, uint ids, local Shortlist* list) {
    const uint filled = list->filled;
    const uint size = filled > most ? min(filled, (uint)ROOM) : 0;
    SYNC();
    ON_GPU_RETURN_VALUE_IF(size == 0, limit)
    const Entry found = find_limit(size, k, most, ids, list);
    if (size > 0 && is_within(found.key, found.id, limit)) {
        limit = found;
    }
    if (ITEM_ID == 0 && size > 0) {
        list->filled = 0;
    }
    ROLLED for (uint first = 0; WHILE_BUSY(first < size, first == 0); first += GROUP) {
        const uint i = first + ITEM_ID;
        const Entry entry = {i < size ? list->keys[i] : 0, i < size ? list->ids[i] : 0};
        SYNC();
        if (i < size && is_within(entry.key, entry.id, limit)) {
            const uint place = add_locally(&list->filled, 1U);
            list->keys[place] = entry.key;
            list->ids[place] = entry.id;
        }
    }
    SYNC();
    return limit;
}

// A bitonic sort of the list, which has room to be padded to a power of two.
INLINE void sort_shortlist(uint size, local Shortlist* list) {
    const uint padded = 1U << (32 - clz(max(size, 2U) - 1));
    for (uint i = size + ITEM_ID; i < padded; i += GROUP) {
        list->keys[i] = KEY_MAX;
        list->ids[i] = UINT_MAX;
    }
    SYNC();
    uint distance = 1;
    ROLLED for (uint block = 2; block <= padded;) {
        for (uint pair = ITEM_ID; pair < padded / 2; pair += GROUP) {
            const uint left = 2 * pair - (pair & (distance - 1));
            const uint right = left ^ (2 * distance == block ? block - 1 : distance);
            const Entry a = {list->keys[left], list->ids[left]};
            const Entry b = {list->keys[right], list->ids[right]};
            const bool ordered = is_within(a.key, a.id, b);
            list->keys[left] = ordered ? a.key : b.key;
            list->ids[left] = ordered ? a.id : b.id;
            list->keys[right] = ordered ? b.key : a.key;
            list->ids[right] = ordered ? b.id : a.id;
        }
        SYNC();
        block *= distance == 1 ? 2 : 1;
        distance = distance == 1 ? block / 2 : distance / 2;
    }
}
