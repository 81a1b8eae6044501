// out[i] = in[order[i]], for values of any size. The keys are the order.
//
// Build options: SIZE (a value's bytes).
#include "block/Share.h"
#include "core/Bounds.h"
#include "core/Words.h"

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
#define GATHER(Word) GATHER_WORDS(Word, KEYS(order), REGION(in), sources, REGION(out), span, faults)
    WITH_WIDEST_WORD((size_t)REGION(in) | (size_t)REGION(out) | SIZE, GATHER)
}
