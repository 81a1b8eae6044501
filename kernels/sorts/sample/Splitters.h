// Turns a partition's sample into the splitters of a tree: the sample's quantiles, one for each bucket after the first.
//
// One work-group can find them by sorting the sample. A whole input would leave the device idle meanwhile, so there
// several groups draw the same sample, and each ranks only a share of it.
#include "sorts/sample/Lists.h"

#define ITEM_BITS CODE_BITS
#define TIE_BITS 0
#include "block/TileSort.h"

typedef struct {
    global Key* splitters;
    uint fan, samples;
    LinearDigit line;
    bool by_words;
} SplitterTree;

// A key v that covers two quantiles gives the splitters v and v + 1, and so gets a bucket that needs no sorting.
INLINE void set_splitter(SplitterTree splitter_tree, uint bucket, Key quantile, bool repeated) {
    const Key exact = repeated && quantile != KEY_MAX ? quantile + 1 : quantile;
    splitter_tree.splitters[bucket] =
        splitter_tree.by_words ? first_of_word(splitter_tree.line, word_on_line(splitter_tree.line, quantile)) : exact;
}

// Whether no two quantiles can share a word_on_line(). The words are counted by a hash, which can only err towards no.
INLINE bool words_suffice(SplitterTree splitter_tree, const Key* key, uint held, local TileSpace* space) {
    open_tile(TILE, space);
    SYNC();
    uint most = 0;
    FOR_HELD(
        i, held, RUN,
        const uint slot = mul_hi(word_on_line(splitter_tree.line, key[i]) * 0x9E3779B1U, (uint)GROUP * BINS_PER_RUN);
        most = max(most, atomic_inc((local uint*)space->counters + slot) + 1))
    or_into(&space->crowd, most > splitter_tree.samples / splitter_tree.fan ? 1 : 0);
    SYNC();
    const bool suffice = space->crowd == 0;
    SYNC();
    return suffice;
}

INLINE void sort_sample(SplitterTree splitter_tree, Key* key, uint held, local TileSpace* space) {
    ON_GPU_RETURN_IF(held == 0)
    open_tile(held * GROUP, space);
    SYNC();
    sort_tile(key, held, held, held * GROUP, splitter_tree.line.low, splitter_tree.line.low + splitter_tree.line.range,
              0, space);
#define QUANTILE(bucket) space->shared.tile[SLOT((bucket)*splitter_tree.samples / splitter_tree.fan)]
    for (uint bucket = ITEM_ID + 1; held > 0 && bucket < splitter_tree.fan; bucket += GROUP) {
        set_splitter(splitter_tree, bucket, QUANTILE(bucket), bucket > 1 && QUANTILE(bucket) == QUANTILE(bucket - 1));
    }
}

// Puts the samples of `owners` work-items, from the `first` of them on, in order at the start of the tile.
INLINE void sort_share(const Key* key, uint held, uint first, uint owners, local TileSpace* space) {
    local Key* picks = space->shared.tile + TILE / 2;
    const uint size = owners * held;
    FOR_HELD(i, ITEM_ID - first < owners ? held : 0, RUN, picks[(ITEM_ID - first) * held + i] = key[i])
    SYNC();
    ROLLED for (uint pick = ITEM_ID; pick < size; pick += GROUP) {
        const Key mine = picks[pick];
        uint rank = 0;
        _Pragma("unroll 4") for (uint other = 0; other < size; ++other) {
            rank += picks[other] < mine || (picks[other] == mine && other < pick) ? 1 : 0;
        }
        space->shared.tile[rank] = mine;
        ((local uint*)space->counters)[pick] = 0;
    }
    SYNC();
}

// Sets the splitters that fall on this group's `part` of the sample. There are from 2 to GROUP `parts`.
INLINE void rank_share(SplitterTree splitter_tree, const Key* key, uint held, uint part, uint parts,
                       local TileSpace* space) {
    ON_GPU_RETURN_IF(held == 0)
    const uint first = part * GROUP / parts;
    const uint owners = (part + 1) * GROUP / parts - first;
    const uint size = owners * held;
    sort_share(key, held, first, owners, space);
    local const Key* picks = space->shared.tile;
    uint below[RUN] = {0};
    ROLLED for (uint step = 1U << (31 - clz(size | 1)); step > 0; step /= 2) {
        FOR_HELD(i, held, RUN, const uint probe = min(below[i] + step, size);
                 below[i] = picks[probe - 1] < key[i] ? probe : below[i])
    }
    // A pick's counter has the samples that equal it in its high half, and those just below it in its low half.
    local uint* counters = (local uint*)space->counters;
    FOR_HELD(
        i, held, RUN,
        if (below[i] < size) { atomic_add(counters + below[i], picks[below[i]] == key[i] ? JOIN_HALVES(1U, 0) : 1); })
    SYNC();
    ROLLED for (uint pick = ITEM_ID; pick < size; pick += GROUP) {
        uint halves = LOW_HALF(counters[pick]);
        _Pragma("unroll 4") for (uint other = 0; other < pick; ++other) {
            halves += counters[other];
        }
        const uint lesser = LOW_HALF(halves) + HIGH_HALF(halves);
        const uint begin = max(CEIL_DIV(lesser * splitter_tree.fan, splitter_tree.samples), 1U);
        const uint end = CEIL_DIV((lesser + HIGH_HALF(counters[pick])) * splitter_tree.fan, splitter_tree.samples);
        ROLLED for (uint bucket = begin; bucket < end; ++bucket) {
            set_splitter(splitter_tree, bucket, picks[pick], bucket > begin);
        }
    }
}
