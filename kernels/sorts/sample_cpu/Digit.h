// How the first cut finds a key's bucket: the keys' range is divided into cells, and a table gives each
// cell's first bucket. Usually that is all. Where a crowded cell holds several buckets, a short search
// among their least keys, the splitters, follows.
#include "sorts/sample_cpu/Records.h"
#include "vector/Vectors.h"

#define CELL_BITS 13
#define CELLS (1 << CELL_BITS)

typedef struct {
    Key origin;  // even cells start here; curved ones are finest here, and widen both ways
    Key range;   // the greatest distance from the origin that is told apart
    uint shift;
    uint curved;
} Grid;

typedef struct {
    Key splitters[2 * MOST_BUCKETS];  // padded with KEY_MAX, for the search
    Key ahead[MOST_BUCKETS][4];       // for bucket b: the entry of bucket b + 3, and the three splitters after b
    // Each cell's first bucket. Entry CELLS + b is bucket b, which is where a search leads.
    ushort table[CELLS + 2 * MOST_BUCKETS];
    uchar single_valued[MOST_BUCKETS];  // whether a bucket holds its splitter and no other key
    Grid grid;
    uint fan;
    uint crowd;  // the most splitters that lie inside one cell
} Digit;

// The cell never decreases as the code grows.
INLINE Words cells_of(Grid grid, Keys codes) {
    const Keys origin = grid.origin;
    const Keys range = grid.range;
    const Keys above = max(codes, origin) - origin;
    if (!grid.curved) {
        return TO_WORDS(min(above, range) >> grid.shift);
    }
    // The top bits of a float are a logarithm: 32 octaves of 128 cells on each side of the origin.
    const Keys distance = min(above + (origin - min(codes, origin)), range);
    const Words bits = AS_WORDS(TO_FLOATS(AS_INTS(TO_WORDS(distance >> grid.shift) + 1)));
    const Words steps = (bits >> 16) - (127 << 7);
    return TO_WORDS(min(above, (Keys)1)) != 0 ? CELLS / 2 + steps : CELLS / 2 - 1 - steps;
}

// Reads up to BATCH keys as codes; the rest of the batch becomes 0.
INLINE void load_batch(global const Stored* keys, ulong size, Key flip, Key* codes) {
    if (size >= BATCH) {
        for (uint i = 0; i < BATCH; i += WIDTH) {
            const Keys bits = TO_KEYS(LOAD(keys + i));
            STORE(ENCODE(bits, flip), codes + i);
        }
    } else {
        ROLLED for (uint i = 0; i < BATCH; ++i) {
            codes[i] = i < size ? encode(keys[i], flip) : 0;
        }
    }
}

#define EVENS(a, b) (Keys)((a).even, (b).even)
#define ODDS(a, b) (Keys)((a).odd, (b).odd)

// The last step of the search. Scalar code only fetches each key's splitters, and vector code compares them.
INLINE void compare_with_three(global const Digit* digit, const Key* codes, uint* entries) {
    Key fetched[4 * BATCH];
    _Pragma("unroll 8") for (size_t i = 0; i < BATCH; ++i) {
        vstore4(vload4(0, digit->ahead[digit->table[entries[i]]]), i, fetched);
    }
    ROLLED for (size_t i = 0; i < BATCH; i += WIDTH) {
        const Keys a = LOAD(fetched + 4 * i);
        const Keys b = LOAD(fetched + 4 * i + WIDTH);
        const Keys c = LOAD(fetched + 4 * i + 2 * WIDTH);
        const Keys d = LOAD(fetched + 4 * i + 3 * WIDTH);
        const Keys code = LOAD(codes + i);
        // A true lane is -1.
        const Words back = TO_WORDS((code < EVENS(ODDS(a, b), ODDS(c, d))) + (code < ODDS(EVENS(a, b), EVENS(c, d))) +
                                    (code < ODDS(ODDS(a, b), ODDS(c, d))));
        STORE(TO_WORDS(EVENS(EVENS(a, b), EVENS(c, d))) + back, entries + i);
    }
}

// Finds, for each code of a batch, the entry of the table that holds its bucket.
OUT_OF_LINE void find_entries(global const Digit* digit, const Key* codes, uint* entries) {
    const Grid grid = digit->grid;
    for (uint i = 0; i < BATCH; i += WIDTH) {
        STORE(cells_of(grid, LOAD(codes + i)), entries + i);
    }
    const uint crowd = digit->crowd;
    if (crowd == 0) {
        return;
    }
    global const Key* splitters = digit->splitters;
    ROLLED for (uint step = 1U << (31 - clz(crowd)); step > 2; step /= 2) {
        SCALAR for (size_t i = 0; i < BATCH; ++i) {
            const uint bucket = digit->table[entries[i]];
            entries[i] = CELLS + bucket + (-(uint)(codes[i] >= splitters[bucket + step]) & step);
        }
    }
    compare_with_three(digit, codes, entries);
}
