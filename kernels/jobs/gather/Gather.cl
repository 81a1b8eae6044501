// out[i] = in[order[i]], for values of any size. The keys are the order.
//
// Build options: SIZE (a value's bytes).
#include "block/Share.h"
#include "core/Bounds.h"

#if SIZE < 1 || SIZE > 256
#error "SIZE must be from 1 to 256"
#endif

// Neighbouring work-items copy neighbouring words of a value.
#define GATHER_WORDS(Word, order, in, sources, out, span, faults)             \
    FOR_MY_SHARE(word, ((span).end - (span).begin) * (SIZE / sizeof(Word))) { \
        const uint words = max(SIZE / (uint)sizeof(Word), 1U);                \
        const ulong place = (span).begin + word / words;                      \
        const ulong index = (order) ? (order)[place] : place;                 \
        if (index < (sources)) {                                              \
            ((global Word*)(out))[place * words + word % words] =             \
                ((global const Word*)(in))[index * words + word % words];     \
        } else {                                                              \
            ((global Word*)(out))[place * words + word % words] = 0;          \
            report(faults, BAD_INDEX);                                        \
        }                                                                     \
    }

// With a null order it copies. It uses the widest words that the size and both arrays' addresses allow.
ANY_KERNEL void gather(SPAN_PARAMETER, KEYS_PARAMETER(order), REGION_PARAMETER(in), ulong sources,
                       REGION_PARAMETER(out), FAULTS_PARAMETER) {
    OPEN_KERNEL()
    const Span span = SPAN;
    const Faults faults = GIVEN_FAULTS;
    const size_t misfit = (size_t)REGION(in) | (size_t)REGION(out) | SIZE;
    if (misfit % 16 == 0) {
        GATHER_WORDS(uint4, KEYS(order), REGION(in), sources, REGION(out), span, faults)
    } else if (misfit % 8 == 0) {
        GATHER_WORDS(ulong, KEYS(order), REGION(in), sources, REGION(out), span, faults)
    } else if (misfit % 4 == 0) {
        GATHER_WORDS(uint, KEYS(order), REGION(in), sources, REGION(out), span, faults)
    } else if (misfit % 2 == 0) {
        GATHER_WORDS(ushort, KEYS(order), REGION(in), sources, REGION(out), span, faults)
    } else {
        GATHER_WORDS(uchar, KEYS(order), REGION(in), sources, REGION(out), span, faults)
    }
}
