// Turns a partition's sample into the splitters of a tree: the sample's quantiles, one for each bucket after the first.
//
// One work-group finds them by sorting the sample. That of a whole input is too large, and the device would be idle
// meanwhile. So there each group picks out and sorts only its share: the samples between two random ones.
#include "sorts/sample/Lists.h"

typedef Key Item;
#define ITEM_MAX (~(Key)0)
#define ITEM_IS_LONG (CODE_BITS == 64)
#define item_less(a, b) ((a) < (b))
#include "block/TileMerge.h"
#define TILE (GROUP * RUN)

// In the order of the whole sample, `before` others come first, then `equal` that are `least`, and then `size` more, up
// to `most`.
typedef struct {
    Key least, most;
    uint before, equal, size;
} Share;

typedef struct {
    union {
        Key tile[SLOT(TILE)];
        uint spare[SPARE_WORDS];
    } shared;
    uint before, equal, size;
} ShareSpace;

// Looks at a TILE of samples, and adds those that belong to the share.
INLINE void sift_samples(global const Key* samples, Share* share, local ShareSpace* space) {
    typedef PASTE(KEY, 4) Four;
    global const Four* mine = (global const Four*)samples + ITEM_ID;
    Four drawn[RUN / 4];
    FOR_HELD(i, RUN / 4, RUN / 4, drawn[i] = mine[i * GROUP])
    const Key span = share->most - share->least;
    uint lesser = 0;
    uint found = 0;
#define SIFT(key, bit)                                \
    lesser |= (key) < share->least ? 1U << (bit) : 0; \
    found |= (key)-share->least <= span ? 1U << (bit) : 0
    FOR_HELD(i, RUN / 4, RUN / 4, SIFT(drawn[i].x, 4 * i); SIFT(drawn[i].y, 4 * i + 1); SIFT(drawn[i].z, 4 * i + 2);
             SIFT(drawn[i].w, 4 * i + 3))
    share->before += popcount(lesser);
    // So few are found that reading them again is quicker than testing all of them twice.
    ROLLED for (; found != 0; found &= found - 1) {
        const uint bit = zeros_below(found);
        const Key key = ((global const Key*)(mine + bit / 4 * GROUP))[bit % 4];
        share->equal += key == share->least;
        const uint place = key != share->least ? atomic_inc(&space->size) : TILE;
        if (place < TILE) {
            space->shared.tile[SLOT(place)] = key;
        }
    }
}

// Leaves this group's share in the tile: of the `count` samples that were drawn, or else the `held` of each
// work-item. There are up to GROUP `parts`.
INLINE Share take_share(global const Key* samples, uint count, uint part, uint parts, const Key* key, uint held,
                        local ShareSpace* space) {
#define LEAST_OF(part) (count > 0 && (part) > 0 ? samples[(part)*GROUP / parts] : 0)
    Share share = {LEAST_OF(part), 0, 0, 0, 0};
    const Key other = ITEM_ID < parts ? LEAST_OF(ITEM_ID) : 0;
    share.most = other > share.least ? other - 1 : KEY_MAX;
    Key taken = ITEM_ID < part && other == share.least;
    if (ITEM_ID == 0) {
        space->before = space->equal = 0;
        space->size = held * GROUP;
    }
    SYNC();
    group_extent(&share.most, &taken, space->shared.spare);
    SYNC();
    FOR_HELD(i, held, RUN, space->shared.tile[SLOT(i * GROUP + ITEM_ID)] = key[i])
    ROLLED for (uint first = 0; first < (taken ? 0 : count); first += TILE) {
        sift_samples(samples + first, &share, space);
    }
    atomic_add(&space->before, share.before);
    atomic_add(&space->equal, share.equal);
    SYNC();
    share.before = space->before;
    share.equal = space->equal;
    share.size = space->size;
    return share;
}

// Of a share that outgrew the tile, those that fit still span its range, and later ranks repeat the last.
INLINE Key sample_at(Share share, uint rank, local const ShareSpace* space) {
    rank -= share.before;
    return rank < share.equal ? share.least : space->shared.tile[SLOT(min(rank - share.equal, TILE - 1U))];
}

// Sets the splitters that fall on the share. A key v that covers two quantiles gives the splitters v and v + 1, and so
// gets a bucket that needs no sorting.
INLINE void set_splitters(global Key* splitters, uint fan, uint samples, LinearDigit line, Share share,
                          global uint* repeats, local ShareSpace* space) {
    merge_sort_tile(space->shared.tile, min(share.size, (uint)TILE));
    const uint begin = samples > 0 ? max(CEIL_DIV(share.before * fan, samples), 1U) : 0;
    const uint end = samples > 0 ? CEIL_DIV((share.before + share.equal + share.size) * fan, samples) : 0;
    // Splitters of different shares may have one word too. Of any three, two then lie in one share, or else a whole
    // share lies between them.
    bool shares_word = samples > 0 && ITEM_ID == 0 && word_on_line(line, share.least) == word_on_line(line, share.most);
    ROLLED for (uint bucket = begin + ITEM_ID; bucket < end; bucket += GROUP) {
        const Key quantile = sample_at(share, bucket * samples / fan, space);
        const Key previous = sample_at(share, max(bucket - 1, begin) * samples / fan, space);
        splitters[bucket] = bucket > begin && quantile == previous && quantile != KEY_MAX ? quantile + 1 : quantile;
        shares_word |= bucket > begin && word_on_line(line, quantile) == word_on_line(line, previous);
    }
    if (shares_word) {
        atomic_or(repeats, 1U);
    }
}
