// A scan that reads each key once. A work-group posts the sum of its tile, and reads what earlier groups have posted.
//
// The posts form levels. The group that ends a window of FAN posts adds them up, and posts that on the next level. So
// a group reads less than a window on each level, no group waits for a chain of others, and the order of adding does
// not depend on who was first.
//
// OpenCL does not promise that an earlier group runs. So after `patience` polls, a work-item finds that sum itself.
//
// Build options: TILE (here in vectors of 16 bytes, whose sums are the pyramid's leaves), FAN_BITS.
#if KEY_BITS == 32
#define WIDTH 4
#define LAST(vector) (vector).s3
#else
#define WIDTH 2
#define LAST(vector) (vector).s1
#endif
#include "jobs/scan/Sums.h"

#define ROWS (TILE / GROUP)
#define TILE_KEYS (TILE * WIDTH)
#define FAN (1U << FAN_BITS)
#define DIGIT(tile, level) (((tile) >> (level)*FAN_BITS) % FAN)

// A post is a word for each 16 bits of a sum. The high half of each word says that it has been written.
#define POST_WORDS (KEY_BITS / 16)
#define POST(posts, level, index) ((posts) + UPPER_AT((level)*FAN_BITS, index) * POST_WORDS)

typedef struct {
    Pyramid pyramid;
    Number windows[CEIL_DIV(32, FAN_BITS) * FAN];
    BlockList list;
} ScanSpace;

// What a work-item needs to learn any earlier sum.
typedef struct {
    global uint* posts;
    global const volatile Number* keys;
    uint patience;
    bool in_place;
} Past;

GROUP_KERNEL void clear_posts(REGION_PARAMETER(posts), ulong tiles) {
    FOR_MY_SHARE(i, 2 * tiles * POST_WORDS) {
        ((global uint*)REGION(posts))[i] = 0;
    }
}

INLINE void post_sum(global uint* post, Number sum) {
    UNROLL for (uint i = 0; i < POST_WORDS; ++i) {
        post_word(post + i, JOIN_HALVES(1, LOW_HALF((uint)(PASTE(as_, KEY)(sum) >> 16 * i))));
    }
}

// Sets `sum` only if the post is whole.
INLINE bool read_post(global uint* post, Number* sum) {
    Key bits = 0;
    uint whole = 1;
    UNROLL for (uint i = 0; i < POST_WORDS; ++i) {
        const uint word = poll_word(post + i);
        bits |= (Key)LOW_HALF(word) << 16 * i;
        whole &= HIGH_HALF(word);
    }
    *sum = whole != 0 ? PASTE(as_, NUMBER)(bits) : *sum;
    return whole != 0;
}

// One for each bit of an index.
#define TERM_LEVELS 32

// Takes terms in turn, and returns the sum of the greatest aligned block that ends with this one.
INLINE Number add_term(Number sum, uint index, Number* latest) {
    ROLLED for (; index % 2 != 0; index /= 2) {
        sum += *latest++;
    }
    *latest = sum;
    return sum;
}

INLINE Number sum_of_tile(Past past, uint tile) {
    Number sum = NOTHING;
    Number latest[TERM_LEVELS];
    ROLLED for (uint i = 0; i < TILE_KEYS; ++i) {
        sum = add_term(past.keys[(ulong)tile * TILE_KEYS + i], i, latest);
    }
    // Those keys may have been results already. But a group writes none before its post is whole.
    if (past.in_place) {
        order_memory();
        read_post(POST(past.posts, 0, tile), &sum);
    }
    return sum;
}

INLINE Number earlier_sum(Past past, uint level, uint index) {
    Number sum = NOTHING;
    bool posted = false;
    ROLLED for (uint polls = 0; !posted && polls < past.patience; ++polls) {
        posted = read_post(POST(past.posts, level, index), &sum);
    }
    Number latest[TERM_LEVELS];
    ROLLED for (uint i = 0; !posted && i < 1U << level * FAN_BITS; ++i) {
        const uint tile = (index << level * FAN_BITS) + i;
        if (level == 0 || !read_post(POST(past.posts, 0, tile), &sum)) {
            sum = sum_of_tile(past, tile);
        }
        sum = add_term(sum, i, latest);
    }
    return sum;
}

// Of a power of two of terms, which is below FAN.
INLINE Number sum_of_block(local const Number* terms, uint size) {
    Number sums[FAN / 2];
    UNROLL for (uint i = 0; i < FAN / 2; ++i) {
        sums[i] = i < size ? terms[i] : NOTHING;
    }
    UNROLL for (uint step = 1; step < FAN / 2; step *= 2) {
        UNROLL for (uint i = 0; i < FAN / 2; i += 2 * step) {
            sums[i] += sums[i + step];
        }
    }
    return sums[0];
}

// Lists the blocks before a tile. A window that the tile ends gets a round to itself, so that its sum is posted at
// once. One more round serves all the other levels.
INLINE void look_back(Past past, uint tile, local ScanSpace* space) {
    const uint levels = CEIL_DIV(32 - clz(tile), FAN_BITS);
    ROLLED for (uint first = 0; WHILE_BUSY(first < levels, first == 0);) {
        const bool ends = DIGIT(tile, first) == FAN - 1;
        const uint last = ends ? first + 1 : max(levels, 1U);
        ROLLED for (uint i = first * FAN + ITEM_ID; i < last * FAN; i += GROUP) {
            if (i % FAN < DIGIT(tile, i / FAN)) {
                space->windows[i] = earlier_sum(past, i / FAN, (tile >> i / FAN * FAN_BITS) / FAN * FAN + i % FAN);
            }
        }
        SYNC();
        FOR_MY_BLOCKS(bit, (ulong)tile) {
            const uint level = bit / FAN_BITS, size = 1U << bit % FAN_BITS;
            if (first <= level && level < last) {
                local const Number* block = space->windows + level * FAN + (DIGIT(tile, level) & -2 * size);
                space->list[BLOCK_AT(tile, bit)] = sum_of_block(block, size);
            }
        }
        SYNC();
        if (ends && ITEM_ID == 0) {
            const uint window = tile >> last * FAN_BITS;
            post_sum(POST(past.posts, last, window),
                     add_listed(space->pyramid.nodes[1], space->list, popcount(window), popcount(tile)));
        }
        first = last;
    }
}

typedef union {
    Sums whole;
    PASTE(KEY, WIDTH) bits;
    Key lanes[WIDTH];
} VectorLanes;

// `whole` says that the tile is full, and aligned for vectors.
INLINE Sums load_vector(global const Stored* keys, uint vector, uint size, bool whole) {
    if (whole) {
        return ((global const Sums*)keys)[vector];
    }
    VectorLanes x;
    UNROLL for (uint i = 0, at = vector * WIDTH; i < WIDTH; ++i, ++at) {
        x.lanes[i] = at < size ? keys[at] : NOTHING_BITS;
    }
    return x.whole;
}

INLINE void store_vector(Sums sums, global Stored* keys, uint vector, uint size, bool whole) {
    VectorLanes x = {sums};
    x.bits = ONE_NAN(x.bits);
    if (whole) {
        ((global Sums*)keys)[vector] = x.whole;
    }
    UNROLL for (uint i = 0, at = vector * WIDTH; i < WIDTH; ++i, ++at) {
        if (!whole && at < size) {
            keys[at] = x.lanes[i];
        }
    }
}

#define FOR_MY_VECTORS(row, vector) UNROLL for (uint row = 0, vector = ITEM_ID; row < ROWS; ++row, vector += GROUP)

GROUP_KERNEL void scan_in_one_pass(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(posts), RESULTS_PARAMETER,
                                   uint patience) {
    local ScanSpace space;
    const Results out = RESULTS;
    const ulong count = BOUNDS.count;
    const ulong begin = min((ulong)get_group_id(0) * TILE_KEYS, count);
    const uint size = (uint)min(count - begin, (ulong)TILE_KEYS);
    const bool busy = size > 0 || get_group_id(0) == 0;
    ON_GPU_RETURN_IF(!busy)
    const uint tile = busy ? get_group_id(0) : 0;
    const Past past = {(global uint*)REGION(posts), (global const Number*)KEYS(in), patience, KEYS(in) == out.sums};
    const bool whole = size == TILE_KEYS && ((size_t)KEYS(in) | (size_t)out.sums) % sizeof(Sums) == 0;
    Sums held[ROWS];
    if (whole) {
        FOR_MY_VECTORS(row, vector) {
            held[row] = load_vector(KEYS(in) + begin, vector, size, true);
        }
    } else {
        FOR_MY_VECTORS(row, vector) {
            held[row] = load_vector(KEYS(in) + begin, vector, size, false);
        }
    }
    FOR_MY_VECTORS(row, vector) {
        space.pyramid.nodes[TILE + vector] = LAST(running_sums(held[row], true));
    }
    raise_from(TILE, &space.pyramid);
    if (ITEM_ID == 0 && busy) {
        post_sum(POST(past.posts, 0, tile), space.pyramid.nodes[1]);
    }
    FOR_MY_VECTORS(row, vector) {
        held[row] = add_blocks_before(running_sums(held[row], out.inclusive), vector, 1, &space.pyramid);
    }
    if (ITEM_ID == 0 && past.in_place) {
        order_memory();
    }
    SYNC_GLOBAL();
    look_back(past, tile, &space);
    const Earlier earlier = open_earlier(space.list, tile);
    add_earlier(held, ROWS, earlier);
    FOR_MY_VECTORS(row, vector) {
        store_vector(held[row], out.sums + begin, vector, size, whole);
    }
    if (ITEM_ID == 0 && busy) {
        write_ends(out, begin, begin + size == count, count, earlier, &space.pyramid);
    }
}
