// A scan of integers that reads each key once. A work-group posts the sum of its tile, adds up what the groups before
// it have posted, and then posts the sum through its tile, at which later groups can stop looking.
//
// OpenCL does not promise that an earlier group runs. So after `patience` polls, a work-item sums that tile itself.
//
// Build options: ROWS (the vectors of 16 bytes that a work-item holds).
#include "block/Share.h"
#include "core/Bounds.h"

#if KEY_BITS == 32
typedef uint4 Vector;
#define LAST(vector) (vector).w
#elif KEY_BITS == 64
typedef ulong2 Vector;
#define LAST(vector) (vector).y
#else
#error "KEY_BITS must be 32 or 64"
#endif
#define VECTOR_KEYS (128 / KEY_BITS)
#define TILE (GROUP * ROWS * VECTOR_KEYS)

// A post is a word for each 16 bits of a sum. The high half of each word says which sum it belongs to.
#define POST_WORDS (KEY_BITS / 16)
enum { NO_SUM = 0, OWN_SUM = 1, SUM_THROUGH = 2 };

typedef struct {
    Key sums[GROUP * ROWS + GROUP];  // of each vector, with gaps that spread the accesses over the banks
    uint spare[SPARE_WORDS];
    uint nearest;  // how far back the nearest sum through a tile is
} ScanSpace;
#define SUM_OF(space, vector) (space)->sums[(vector) + (vector) / ROWS]

GROUP_KERNEL void clear_posts(REGION_PARAMETER(posts), ulong tiles) {
    FOR_MY_SHARE(i, tiles * POST_WORDS) {
        ((global uint*)REGION(posts))[i] = NO_SUM;
    }
}

INLINE void post_sum(global uint* post, uint kind, Key sum) {
    UNROLL for (uint i = 0; i < POST_WORDS; ++i) {
        post_word(post + i, JOIN_HALVES(kind, LOW_HALF((uint)(sum >> 16 * i))));
    }
}

// Returns the kind of sum, which is none while the words disagree.
INLINE uint read_post(global uint* post, Key* sum) {
    uint words[POST_WORDS];
    UNROLL for (uint i = 0; i < POST_WORDS; ++i) {
        words[i] = poll_word(post + i);
    }
    uint kind = HIGH_HALF(words[0]);
    *sum = 0;
    UNROLL for (uint i = 0; i < POST_WORDS; ++i) {
        *sum |= (Key)LOW_HALF(words[i]) << 16 * i;
        kind = HIGH_HALF(words[i]) == kind ? kind : NO_SUM;
    }
    return kind;
}

INLINE uint sum_of_earlier_tile(global uint* post, global const volatile Stored* keys, uint patience, Key* sum) {
    uint kind = NO_SUM;
    ROLLED for (uint polls = 0; kind == NO_SUM && polls < patience; ++polls) {
        kind = read_post(post, sum);
    }
    if (kind != NO_SUM) {
        return kind;
    }
    Key own = 0;
    ROLLED for (uint i = 0; i < TILE; ++i) {
        own += keys[i];
    }
    // In place, those keys may have been results already. But a group writes none before its last post is whole.
    order_memory();
    kind = read_post(post, sum);
    *sum = kind != NO_SUM ? *sum : own;
    return max(kind, (uint)OWN_SUM);
}

// As group_sum(), for keys. A long key goes in parts whose sums fit a word.
INLINE Key group_sum_keys(Key x, Key* before, local uint* spare) {
    Key sum = 0;
    *before = 0;
    UNROLL for (uint shift = 0; shift < KEY_BITS; shift += KEY_BITS == 32 ? 32 : 22) {
        uint part_before;
        sum += (Key)group_sum((uint)(x >> shift) & (KEY_BITS == 32 ? ~0U : 0x3FFFFF), &part_before, spare) << shift;
        *before += (Key)part_before << shift;
    }
    return sum;
}

// The sum of all the keys before a tile. Each round looks at as many earlier tiles as the group has work-items.
INLINE Key look_back(global uint* posts, global const Stored* keys, uint tile, uint patience, local ScanSpace* space) {
    Key all = 0;
    ROLLED for (bool done = false; !done; tile -= GROUP) {
        Key sum = 0;
        const ulong earlier = tile - 1 - ITEM_ID;
        const uint kind = ITEM_ID < tile
                              ? sum_of_earlier_tile(posts + earlier * POST_WORDS, keys + earlier * TILE, patience, &sum)
                              : SUM_THROUGH;
#if USE_PTX
        const uint nearest = wave_least_word(kind == SUM_THROUGH ? ITEM_ID : GROUP);
        if (LANE == 0) {
            atomic_min(&space->nearest, nearest);
        }
#else
        atomic_min(&space->nearest, kind == SUM_THROUGH ? ITEM_ID : GROUP);
#endif
        SYNC();
        done = space->nearest < GROUP;
        Key before;
        all += group_sum_keys(ITEM_ID <= space->nearest ? sum : 0, &before, space->spare);
    }
    return all;
}

INLINE Vector running_sums_of(Vector x) {
    x.y += x.x;
#if KEY_BITS == 32
    x.z += x.y;
    x.w += x.z;
#endif
    return x;
}

typedef union {
    Vector whole;
    Key lanes[VECTOR_KEYS];
} VectorLanes;

// `whole` says that the tile is full, and aligned for vectors.
INLINE Vector load_vector(global const Stored* keys, uint vector, uint size, bool whole) {
    if (whole) {
        return ((global const Vector*)keys)[vector];
    }
    VectorLanes x;
    UNROLL for (uint i = 0, at = vector * VECTOR_KEYS; i < VECTOR_KEYS; ++i, ++at) {
        x.lanes[i] = at < size ? keys[at] : 0;
    }
    return x.whole;
}

INLINE void store_vector(Vector sums, global Stored* keys, uint vector, uint size, bool whole) {
    const VectorLanes x = {sums};
    if (whole) {
        ((global Vector*)keys)[vector] = sums;
    }
    UNROLL for (uint i = 0, at = vector * VECTOR_KEYS; i < VECTOR_KEYS; ++i, ++at) {
        if (!whole && at < size) {
            keys[at] = x.lanes[i];
        }
    }
}

GROUP_KERNEL void scan_in_one_pass(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(posts), KEYS_PARAMETER(out),
                                   KEYS_PARAMETER(total), uint inclusive, uint patience) {
    local ScanSpace space;
    const ulong count = BOUNDS.count;
    const uint tile = get_group_id(0);
    const ulong begin = min((ulong)tile * TILE, count);
    const uint size = (uint)min(count - begin, (ulong)TILE);
    ON_GPU_RETURN_IF(size == 0 && tile > 0)
    global uint* posts = (global uint*)REGION(posts);
    const bool whole = size == TILE && ((size_t)KEYS(in) | (size_t)KEYS(out)) % sizeof(Vector) == 0;
    Vector held[ROWS];
    if (whole) {
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            held[row] = load_vector(KEYS(in) + begin, row * GROUP + ITEM_ID, size, true);
        }
    } else {
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            held[row] = load_vector(KEYS(in) + begin, row * GROUP + ITEM_ID, size, false);
        }
    }
    UNROLL for (uint row = 0; row < ROWS; ++row) {
        SUM_OF(&space, row * GROUP + ITEM_ID) = LAST(running_sums_of(held[row]));
    }
    if (ITEM_ID == 0) {
        space.nearest = GROUP;
    }
    SYNC();

    // Now each work-item has the sums of neighbouring vectors.
    Key mine = 0;
    UNROLL for (uint i = 0; i < ROWS; ++i) {
        mine += SUM_OF(&space, ITEM_ID * ROWS + i);
    }
    Key before;
    const Key own = group_sum_keys(mine, &before, space.spare);
    if (ITEM_ID == 0) {
        post_sum(posts + (ulong)tile * POST_WORDS, OWN_SUM, own);
    }
    const Key earlier = look_back(posts, KEYS(in), size > 0 ? tile : 0, patience, &space);
    if (ITEM_ID == 0) {
        post_sum(posts + (ulong)tile * POST_WORDS, SUM_THROUGH, earlier + own);
        if (KEYS(in) == KEYS(out)) {
            order_memory();
        }
        if (total_keys && begin + size == count && (size > 0 || tile == 0)) {
            *KEYS(total) = earlier + own;
        }
    }
    before += earlier;
    UNROLL for (uint i = 0; i < ROWS; ++i) {
        const Key sum = SUM_OF(&space, ITEM_ID * ROWS + i);
        SUM_OF(&space, ITEM_ID * ROWS + i) = before;
        before += sum;
    }
    SYNC_GLOBAL();
    UNROLL for (uint row = 0; row < ROWS; ++row) {
        const Vector sums = running_sums_of(held[row]) + SUM_OF(&space, row * GROUP + ITEM_ID);
        store_vector(inclusive ? sums : sums - held[row], KEYS(out) + begin, row * GROUP + ITEM_ID, size, whole);
    }
}
