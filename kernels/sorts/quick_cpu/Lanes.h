// What a quicksort does with the lanes of one vector: in AVX-512, in AVX2, and in plain OpenCL C, which is slow.
#include "vector/Vectors.h"

#if WIDTH < 8 || KEY_BITS != 32 || VALUE_BITS
#error "This is for 32-bit keys alone, and a WIDTH of 8 or 16"
#endif

// load_first() reads `size` words, up to WIDTH, and fills the other lanes with ones. store_first() writes as many.
// part() moves the words below the pivot to the first lanes and the others, backwards, to the last, and returns their
// number.
#if USE_BUILTINS && WIDTH == 16 && defined(__AVX512F__)

#define FIRST_LANES(size) (ushort)((1U << (size)) - 1)

INLINE Words load_first(global const uint* words, uint size) {
    return AS_WORDS(__builtin_ia32_loaddqusi512_mask((const int*)(size_t)words, (int16)-1, FIRST_LANES(size)));
}

INLINE void store_first(Words vector, global uint* words, uint size) {
    __builtin_ia32_storedqusi512_mask((int*)(size_t)words, AS_INTS(vector), FIRST_LANES(size));
}

INLINE uint part(Words* vector, uint pivot) {
    const int16 words = AS_INTS(*vector);
    const ushort below = __builtin_ia32_ucmpd512_mask(words, (int16)pivot, 1, 0xFFFF);
    const int16 rest = __builtin_ia32_compresssi512_mask(words, words, (ushort)~below);
    *vector = AS_WORDS(__builtin_ia32_compresssi512_mask(words, rest.sfedcba9876543210, below));
    return __builtin_popcount(below);
}

#elif USE_BUILTINS && WIDTH == 8 && defined(__AVX2__)

INLINE Words load_first(global const uint* words, uint size) {
    const int8 wanted = LANE_IDS < size;
    return AS_WORDS(__builtin_ia32_maskloadd256((const int8*)(size_t)words, wanted) | ~wanted);
}

INLINE void store_first(Words vector, global uint* words, uint size) {
    __builtin_ia32_maskstored256((int8*)(size_t)words, LANE_IDS < size, AS_INTS(vector));
}

// For each mask of the lanes below a pivot: the lane that each place takes, in four bits.
#define MARKED_BEFORE(mask, lane) __builtin_popcount((mask) & ((1 << lane) - 1))
#define PLACED(mask, lane) lane << 4 * (MARKED_BEFORE(mask, lane) + ((mask) >> lane & 1 ? 0 : 7 - lane))
#define PARTING(m) \
    PLACED(m, 1U) | PLACED(m, 2U) | PLACED(m, 3U) | PLACED(m, 4U) | PLACED(m, 5U) | PLACED(m, 6U) | PLACED(m, 7U)
#define PARTINGS_4(m) PARTING(m), PARTING(m + 1), PARTING(m + 2), PARTING(m + 3)
#define PARTINGS_16(m) PARTINGS_4(m), PARTINGS_4(m + 4), PARTINGS_4(m + 8), PARTINGS_4(m + 12)
#define PARTINGS_64(m) PARTINGS_16(m), PARTINGS_16(m + 16), PARTINGS_16(m + 32), PARTINGS_16(m + 48)
constant uint partings[256] = {PARTINGS_64(0), PARTINGS_64(64), PARTINGS_64(128), PARTINGS_64(192)};

INLINE uint part(Words* vector, uint pivot) {
    const uint below = __builtin_ia32_movmskps256(as_float8(*vector < pivot));
    *vector = AS_WORDS(__builtin_ia32_permvarsi256(AS_INTS(*vector), AS_INTS((Words)partings[below] >> 4 * LANE_IDS)));
    return __builtin_popcount(below);
}

#else

INLINE Words load_first(global const uint* words, uint size) {
    uint lanes[WIDTH];
    ROLLED for (uint i = 0; i < WIDTH; ++i) {
        lanes[i] = i < size ? words[i] : UINT_MAX;
    }
    return LOAD(lanes);
}

INLINE void store_first(Words vector, global uint* words, uint size) {
    uint lanes[WIDTH];
    STORE(vector, lanes);
    ROLLED for (uint i = 0; i < size; ++i) {
        words[i] = lanes[i];
    }
}

INLINE uint part(Words* vector, uint pivot) {
    uint lanes[WIDTH];
    uint parted[WIDTH];
    uint below = 0;
    STORE(*vector, lanes);
    ROLLED for (uint i = 0; i < WIDTH; ++i) {
        parted[lanes[i] < pivot ? below : below + WIDTH - 1 - i] = lanes[i];
        below += lanes[i] < pivot;
    }
    *vector = LOAD(parted);
    return below;
}

#endif
