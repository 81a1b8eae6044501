// Keys that are known from their counts are never moved: each run of equal keys is written where it belongs.
#include "block/Group.h"

// A place in a list of where runs start.
typedef struct {
    uint run;
    Count end;
} RunCursor;

// Moves on to the run that holds `position`, which is not before the cursor's. The last of the `runs` has no end.
INLINE RunCursor seek_run(RunCursor cursor, global const Count* starts, uint runs, Count position) {
    if (position < cursor.end) {
        return cursor;
    }
    uint step = 1;
    ROLLED for (; cursor.run + step < runs && starts[cursor.run + step] <= position; step *= 4) {
        cursor.run += step;
    }
    ROLLED for (step /= 2; step > 0; step /= 2) {
        cursor.run += cursor.run + step < runs && starts[cursor.run + step] <= position ? step : 0;
    }
    cursor.end = cursor.run + 1 < runs ? starts[cursor.run + 1] : ~(Count)0;
    return cursor;
}
