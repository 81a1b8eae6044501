// Vectors as wide as the CPU's registers, and the compiler features that the CPU kernels use.
//
// Build options: WIDTH (32-bit lanes in a register: 4, 8 or 16), USE_BUILTINS.
#include "core/Keys.h"

#if (WIDTH != 4 && WIDTH != 8 && WIDTH != 16) || !defined(USE_BUILTINS)
#error "WIDTH must be 4, 8 or 16, and USE_BUILTINS 0 or 1"
#endif

// A CPU runs a work-group as a loop on one thread, so groups have one work-item and no barriers.
// Intel's compiler would still spend many seconds on vectorising across work-items.
#if USE_BUILTINS && defined(cl_intel_vec_len_hint)
#define WORKER_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), intel_vec_len_hint(1)))
#else
#define WORKER_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#endif

// Vectors are loaded whole, and the lanes past the end are masked after a conversion. Oclgrind rejects any
// uninitialised lane in a call of a built-in function, but follows each lane through a plain conversion.
#ifdef SIMULATED
#define convert_uint4(v) __builtin_convertvector(v, uint4)
#define convert_uint8(v) __builtin_convertvector(v, uint8)
#define convert_ulong4(v) __builtin_convertvector(v, ulong4)
#endif

typedef PASTE(uint, WIDTH) Words;
typedef PASTE(KEY, WIDTH) Keys;
#define LOAD(pointer) PASTE(vload, WIDTH)(0, pointer)
#if USE_BUILTINS && defined(__AVX2__)
// PoCL's vstore would take a register apart, and store its halves. A sum's type has no address space.
#define STORE(vector, pointer)                                           \
    do {                                                                 \
        const __typeof__((vector) + (vector)) stored_vector = vector;    \
        __builtin_memcpy(pointer, &stored_vector, sizeof stored_vector); \
    } while (false)
#else
#define STORE(vector, pointer) PASTE(vstore, WIDTH)(vector, 0, pointer)
#endif
#define TO_WORDS PASTE(convert_uint, WIDTH)
#define TO_FLOATS PASTE(convert_float, WIDTH)
#define AS_WORDS(vector) PASTE(as_uint, WIDTH)(vector)
#define AS_INTS(vector) PASTE(as_int, WIDTH)(vector)
#define TO_KEYS PASTE(PASTE(convert_, KEY), WIDTH)
#define TO_STORED PASTE(PASTE(convert_, STORED), WIDTH)

// Keys are classified this many at a time by vector code, and then counted or moved by scalar code.
#define BATCH 256

// Neighbouring keys are counted in different tallies, so that a run of one bin is not a chain of stores
// that each wait for the last.
#define TALLIES 4

// Marks a loop of table look-ups, which vectorising only slows.
#define SCALAR _Pragma("clang loop vectorize(disable) unroll_count(2)")

// SWAP_n exchanges the lanes whose numbers differ in the bit of value n.
#if WIDTH == 4
#define LANE_IDS ((Words)(0, 1, 2, 3))
#define SWAP_1(v) (v).s1032
#define SWAP_2(v) (v).s2301
#define SWAP_4(v) (v)
#define SWAP_8(v) (v)
#elif WIDTH == 8
#define LANE_IDS ((Words)(0, 1, 2, 3, 4, 5, 6, 7))
#define SWAP_1(v) (v).s10325476
#define SWAP_2(v) (v).s23016745
#define SWAP_4(v) (v).s45670123
#define SWAP_8(v) (v)
#else
#define LANE_IDS ((Words)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define SWAP_1(v) (v).s1032547698badcfe
#define SWAP_2(v) (v).s23016745ab89efcd
#define SWAP_4(v) (v).s45670123cdef89ab
#define SWAP_8(v) (v).s89abcdef01234567
#endif

// Asks for the cache line that a later store or load will need. OpenCL's own prefetch() is for reading, and
// PoCL ignores it. The Intel extension marks that company's CPU runtime.
#if USE_BUILTINS && (defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint))
#define PREFETCH_FOR_STORE(pointer) __builtin_prefetch((const void*)(size_t)(pointer), 1)
#define PREFETCH_FOR_LOAD(pointer) __builtin_prefetch((const void*)(size_t)(pointer), 0)
#else
#define PREFETCH_FOR_STORE(pointer) prefetch(pointer, 1)
#define PREFETCH_FOR_LOAD(pointer) prefetch(pointer, 1)
#endif

// PoCL compiles three copies of each kernel, so a large function that stays apart shortens the first run.
#if USE_BUILTINS
#define OUT_OF_LINE static __attribute__((noinline))
#else
#define OUT_OF_LINE INLINE
#endif

// The least and the greatest of `size` codes.
INLINE void find_extent(global const Stored* codes, ulong size, Key* low, Key* high) {
    *low = KEY_MAX;
    *high = 0;
    if (size < WIDTH) {
        ROLLED for (uint i = 0; i < size; ++i) {
            *low = min(*low, (Key)codes[i]);
            *high = max(*high, (Key)codes[i]);
        }
        return;
    }
    Keys least = TO_KEYS(LOAD(codes + size - WIDTH));
    Keys greatest = least;
    for (ulong i = 0; i + WIDTH < size; i += WIDTH) {
        const Keys next = TO_KEYS(LOAD(codes + i));
        least = min(least, next);
        greatest = max(greatest, next);
    }
#define FOLD(SWAP)                   \
    least = min(least, SWAP(least)); \
    greatest = max(greatest, SWAP(greatest));
    FOLD(SWAP_8)
    FOLD(SWAP_4)
    FOLD(SWAP_2)
    FOLD(SWAP_1)
    *low = least.s0;
    *high = greatest.s0;
}

INLINE void fill_keys(global Stored* keys, ulong size, Stored bits) {
    ulong i = 0;
    for (; i + WIDTH <= size; i += WIDTH) {
        STORE((PASTE(STORED, WIDTH))bits, keys + i);
    }
    ROLLED for (; i < size; ++i) {
        keys[i] = bits;
    }
}

// Copies values from + [begin, end) to the same positions of `to`.
INLINE void copy_values(Arrays from, global Value* to, ulong begin, ulong end) {
    if (VALUE_BITS && from.values != to) {
        for (ulong i = begin; i < end; ++i) {
            to[i] = value_at(from, i);
        }
    }
}

// Copies the `size` entries from `begin` to the start of `out`, with each key as its code.
INLINE void copy_as_codes(Arrays in, ulong begin, Arrays out, ulong size, Key flip) {
    ulong i = 0;
    for (; i + WIDTH <= size; i += WIDTH) {
        const Keys bits = TO_KEYS(LOAD(in.keys + begin + i));
        STORE(TO_STORED(ENCODE(bits, flip)), out.keys + i);
    }
    ROLLED for (; i < size; ++i) {
        out.keys[i] = (Stored)encode(in.keys[begin + i], flip);
    }
    for (i = 0; VALUE_BITS && i < size; ++i) {
        out.values[i] = value_at(in, begin + i);
    }
}

INLINE Arrays advance(Arrays arrays, ulong count) {
    const Arrays later = {arrays.keys ? arrays.keys + count : 0, arrays.values ? arrays.values + count : 0};
    return later;
}
