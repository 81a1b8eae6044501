// What a quicksort does with the lanes of one vector: in AVX-512, and beside it in plain OpenCL C, which is slow.
#include "vector/Vectors.h"

#if WIDTH != 16 || KEY_BITS != 32 || VALUE_BITS
#error "This is for 32-bit keys alone, and a WIDTH of 16"
#endif

// load_first() reads `size` words, up to 16, and fills the other lanes with ones. store_first() writes as many. part()
// moves the words below the pivot to the first lanes and the others, backwards, to the last, and returns their number.
#if USE_BUILTINS && defined(__AVX512F__)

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
