// Copies up to eight fields of each record to arrays of their own, and may copy the whole records in the same read.
#include "block/Share.h"
#include "core/Bounds.h"
#include "core/Words.h"

// A column of no width is not written. The field needs no alignment.
INLINE void read_field(global const uchar* field, uint width, global uchar* column, ulong index) {
    if (width == 0) {
        return;
    }
    if (((size_t)field & (width - 1)) != 0 || width < 4) {
        for (uint byte = 0; byte < width; ++byte) {
            column[index * width + byte] = field[byte];
        }
    } else if (width == 4) {
        ((global uint*)column)[index] = *(global const uint*)field;
    } else {
        ((global ulong*)column)[index] = *(global const ulong*)field;
    }
}

#define BYTE_OF(bytes, i) (uint)((bytes) >> 8 * (i)&0xFF)
#define READ_FIELD(i) read_field(record + BYTE_OF(offsets, i), BYTE_OF(widths, i), REGION(column##i), index)

#define COPY_WORDS(Word)                                                                                    \
    COPY_IN_BURSTS(Word, (ALONE ? 1 : 4), (global Word*)(REGION(copy) + start), bytes / (uint)sizeof(Word), \
                   (global const Word*)(REGION(records) + start))

// Byte i of `widths` and of `offsets` describes field i. `copy` may be null.
ANY_KERNEL void read_fields(SPAN_PARAMETER, REGION_PARAMETER(records), uint stride, ulong widths, ulong offsets,
                            REGION_PARAMETER(column0), REGION_PARAMETER(column1), REGION_PARAMETER(column2),
                            REGION_PARAMETER(column3), REGION_PARAMETER(column4), REGION_PARAMETER(column5),
                            REGION_PARAMETER(column6), REGION_PARAMETER(column7), REGION_PARAMETER(copy)) {
    OPEN_KERNEL()
    const Span span = SPAN;
    FOR_MY_SHARE(i, CEIL_DIV(span.end - span.begin, GROUP) * GROUP) {
        const ulong index = span.begin + i;
        if (copy_buffer) {
            const ulong start = (index - ITEM_ID) * stride;
            const uint bytes = (uint)min(span.end * stride - start, (ulong)GROUP * stride);
            WITH_WIDEST_WORD((size_t)REGION(records) | (size_t)REGION(copy) | stride, COPY_WORDS)
        }
        global const uchar* record = REGION(records) + index * stride;
        if (index < span.end) {
            READ_FIELD(0);
        }
        if (index < span.end && widths > 0xFF) {
            READ_FIELD(1);
            READ_FIELD(2);
            READ_FIELD(3);
            READ_FIELD(4);
            READ_FIELD(5);
            READ_FIELD(6);
            READ_FIELD(7);
        }
    }
}
