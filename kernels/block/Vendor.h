// All of the GPU kernels' vendor code: NVIDIA's PTX, and beside it the plain OpenCL C that stands in
// everywhere else. None of it changes a result.
//
// Build options: USE_PTX, CAPPED (the build limits registers), GROUP, LOOPS, REQUIRE_WIDTH (Intel's compiler must
// build waves of WAVE_WIDTH).
#include "core/Keys.h"

#if !defined(USE_PTX) || !defined(CAPPED) || (USE_PTX && (GROUP < 32 || WIDE))
#error "USE_PTX and CAPPED must be 0 or 1, and PTX needs whole waves and 32-bit counts"
#endif

// NVIDIA ignores a cap on registers if the kernel states its group size.
#if CAPPED
#define GROUP_KERNEL kernel
#elif REQUIRE_WIDTH
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1), intel_reqd_sub_group_size(WAVE_WIDTH)))
#else
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif

#if USE_PTX

// clang-format off

// These hide how a value was computed. The compiler would otherwise keep its parts in registers, or
// work out ahead of a loop more than the registers can hold.
#define KEEP_WORD(word) asm volatile("" : "+r"(word))
#define KEEP_POINTER(pointer) asm("" : "+l"(pointer))

#define WAVE_REDUCTION(name, operation)                                                   \
    INLINE uint name(uint x) {                                                            \
        uint result;                                                                      \
        asm volatile("redux.sync." operation " %0, %1, -1;" : "=r"(result) : "r"(x)); \
        return result;                                                                    \
    }
WAVE_REDUCTION(wave_sum, "add.u32")
WAVE_REDUCTION(wave_least_word, "min.u32")
WAVE_REDUCTION(wave_or, "or.b32")

// Whether most lanes are `eligible` and have the same x as the lane before. Every lane must ask.
INLINE bool lanes_mostly_agree(uint x, uint eligible) {
    uint agreeing;
    asm volatile("{ .reg .u32 r; .reg .pred p; shfl.sync.up.b32 r, %1, 1, 0, -1; setp.ne.u32 p, %2, 0;"
                 "setp.eq.and.u32 p, r, %1, p; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(agreeing) : "r"(x), "r"(eligible));
    return popcount(agreeing) > 20;
}

// As atomic_add(counters + which, unit) in every lane, with one atomic for each run of lanes that name the same counter.
// match.any would find all such lanes, but takes two cycles for each counter that is named.
INLINE uint add_together(local uint* counters, uint which, uint unit) {
    uint old;
    asm volatile("{ .reg .u32 r, heads, head, lane, mask, next; .reg .pred p, q;"
                 "shfl.sync.up.b32 r|q, %1, 1, 0, -1; setp.ne.or.u32 p, r, %1, !q; vote.sync.ballot.b32 heads, p, -1;"
                 "mov.u32 mask, %%lanemask_le; and.b32 r, heads, mask; bfind.u32 head, r;"
                 "mov.u32 lane, %%laneid; shr.u32 r, heads, 1; or.b32 r, r, 0x80000000; shr.u32 r, r, lane;"
                 "brev.b32 r, r; bfind.shiftamt.u32 next, r; mad.lo.u32 r, next, %2, %2;"
                 "@p atom.shared.add.u32 r, [%1], r; shfl.sync.idx.b32 r, r, head, 31, -1;"
                 "sub.u32 lane, lane, head; mad.lo.u32 %0, lane, %2, r; }"
                 : "=r"(old) : "r"((uint)(size_t)(counters + which)), "r"(unit) : "memory");
    return old;
}

// The sum of x over this lane and those before it.
INLINE uint wave_running_sum(uint x) {
    UNROLL for (uint distance = 1; distance < 32; distance *= 2) {
        asm volatile("{ .reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0, -1; @p add.u32 %0, %0, r; }"
                     : "+r"(x) : "r"(distance));
    }
    return x;
}

// The compiler would compare twice, and leave all the work to the integer unit. This compares once, and
// moves the greater by adding a zero that the compiler cannot see, which the multiplier can do too.
INLINE void order_longs(ulong* a, ulong* b) {
    ulong least, greatest;
    asm("{ .reg .pred p; .reg .u32 a0, a1, b0, b1, c0, c1; setp.lt.u64 p, %3, %2;"
        "mov.b64 {a0, a1}, %2; mov.b64 {b0, b1}, %3; selp.b32 c0, b0, a0, p; selp.b32 c1, b1, a1, p;"
        "@p add.u32 b0, a0, %4; @p add.u32 b1, a1, %4; mov.b64 %0, {c0, c1}; mov.b64 %1, {b0, b1}; }"
        : "=l"(least), "=l"(greatest) : "l"(*a), "l"(*b), "r"((uint)get_local_id(1)));
    *a = least;
    *b = greatest;
}

// Starts fetching the 128 bytes around an address into the last-level cache.
INLINE void prefetch_line(global const uchar* address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"((ulong)address));
}

// A place in a local array as a number to compute with. Here it is the address, which saves adding the array's own.
#define LOCAL_ORIGIN(array) ((uint)(size_t)(array))
#define LOCAL_AT(Type, array, place) (*(local const Type*)(size_t)(place))

// An increment that other groups see only after this group's earlier writes, and a read that comes before later ones.
INLINE void count_after_writes(global uint* word) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"((ulong)word) : "memory");
}

INLINE uint read_before_reads(global uint* word) {
    uint value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"((ulong)word) : "memory");
    return value;
}

// A word that groups of one launch write and read, in no order with other memory.
INLINE void post_word(global uint* word, uint value) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"((ulong)word), "r"(value) : "memory");
}

INLINE uint poll_word(global uint* word) {
    uint value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"((ulong)word) : "memory");
    return value;
}

INLINE void order_memory(void) {
    asm volatile("fence.acq_rel.gpu;" : : : "memory");
}

// clang-format on

#else

#define KEEP_WORD(word)
#define KEEP_POINTER(pointer)
#define prefetch_line(address)
#define LOCAL_ORIGIN(array) 0U
#define LOCAL_AT(Type, array, place) (*(local const Type*)((local const uchar*)(array) + (place)))

// OpenCL 1.2 promises less than these need, so only tests let groups meet without PTX.
#define order_memory() mem_fence(CLK_GLOBAL_MEM_FENCE)
#define post_word(word, value) atomic_xchg(word, value)
#define poll_word(word) atomic_or(word, 0U)

INLINE void count_after_writes(global uint* word) {
    order_memory();
    atomic_inc(word);
}

INLINE uint read_before_reads(global uint* word) {
    const uint value = atomic_or(word, 0U);
    order_memory();
    return value;
}

INLINE void order_longs(ulong* a, ulong* b) {
    const ulong least = min(*a, *b);
    *b = max(*a, *b);
    *a = least;
}

#endif

// A compiler moves what is derived from the work-item's number out of loops, and then keeps dozens of addresses in
// registers. With PTX, KEEP_WORD stops that in a kernel that loops over tasks. Elsewhere, a block may start with
// FRESH_IDS, which makes the number depend on a zero in local memory. The compiler must read that after each barrier.
#if USE_PTX || ON_CPU
#define FRESH_IDS(local_zero)
#else
#define FRESH_IDS(local_zero) const uint id_shift = (local_zero);
#endif
enum { id_shift = 0 };

#if USE_PTX && LOOPS
INLINE uint fresh_item_id(void) {
    uint id = get_local_id(0);
    KEEP_WORD(id);
    return id;
}
#define ITEM_ID fresh_item_id()
#else
#define ITEM_ID ((uint)get_local_id(0) + id_shift)
#endif
