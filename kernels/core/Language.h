// Additions to OpenCL C that all the tuned kernels use.

// Neither goes on a `do` loop: there it can make rusticl abort the process.
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#ifdef SIMULATED  // Oclgrind cannot run what inlining leaves behind.
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define IS_POWER_OF_TWO(x) ((x) > 0 && ((x) & ((x)-1)) == 0)

// Two 16-bit numbers in one word, or in each word of a vector.
#define LOW_HALF(word) ((word)&0xFFFF)
#define HIGH_HALF(word) ((word) >> 16)
#define HALF_AT(word, shift) LOW_HALF((word) >> (shift))
#define JOIN_HALVES(high, low) ((high) << 16 | (low))
#define WITH_LOW_HALF(word, low) (((word)&0xFFFF0000) | (low))
// Number i of an array that holds two numbers in each word.
#define PACKED_AT(words, i) HALF_AT((words)[(i) / 2], (i) % 2 * 16)

#define zeros_below(x) ((uint)popcount(~(x) & ((x)-1)))

// Opens each kernel whose groups have one work-item. Without it PoCL 7.1 adds barriers to loops, and runs a part of the
// kernel twice.
#define WORK_ALONE()            \
    if (get_local_id(0) != 0) { \
        return;                 \
    }

// Stops the build if a record has outgrown the bytes that the host sets aside for it.
#define MUST_FIT(Type, bytes) typedef char Type##_must_fit[sizeof(Type) <= (bytes) ? 1 : -1];

// A kernel takes a region of scratch as a buffer and an offset in bytes. A region that was not taken is null.
#define REGION_PARAMETER(name) global uchar *name##_buffer, ulong name##_at
#define REGION(name) (name##_buffer + name##_at)
