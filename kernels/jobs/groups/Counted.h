// The end of each job that lists runs.
#include "core/Bounds.h"

INLINE void report_runs(ulong runs, ulong room, global Value* number, Faults faults) {
    *number = (Value)runs;
    if (runs > room) {
        report(faults, TOO_MANY_GROUPS);
    }
}
