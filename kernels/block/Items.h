// What a work-group sorts in local memory, in the form that TileMerge.h and TileSort.h ask for.
#include "core/Keys.h"

// With values an item is a key and its position in the tile, so that equal keys keep their order.
#if !VALUE_BITS
typedef Key Item;
#define make_item(key, position) (key)
#define item_key(item) (item)
#define item_less(a, b) ((a) < (b))
#define ITEM_MAX (~(Key)0)
#define ITEM_IS_LONG (CODE_BITS == 64)
#elif CODE_BITS == 32
typedef ulong Item;
#define make_item(key, position) upsample(key, (uint)(position))
#define item_key(item) ((Key)((item) >> 32))
#define item_position(item) ((uint)(item))
#define item_less(a, b) ((a) < (b))
#define ITEM_MAX ULONG_MAX
#define ITEM_IS_LONG 1
#else
typedef ulong2 Item;
#define make_item(key, position) ((Item)((key), (ulong)(position)))
#define item_key(item) ((item).x)
#define item_position(item) ((uint)(item).y)
// With || and &&, rusticl 25 crashes.
#define item_less(a, b) (((a).x < (b).x) | (((a).x == (b).x) & ((uint)(a).y < (uint)(b).y)))
#define ITEM_MAX ((Item)(ULONG_MAX, UINT_MAX))
#endif
