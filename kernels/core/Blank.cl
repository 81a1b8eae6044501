// Fills the results of a job with zeros, if it was skipped.
#include "block/Share.h"
#include "core/Bounds.h"

INLINE void blank_bytes(global uchar* bytes, ulong size) {
    FOR_MY_SHARE(i, size) {
        bytes[i] = 0;
    }
}

// Most jobs have no more arrays of results than this.
ANY_KERNEL void blank(FAULTS_PARAMETER, REGION_PARAMETER(first), ulong first_size, REGION_PARAMETER(second),
                      ulong second_size, REGION_PARAMETER(third), ulong third_size) {
    OPEN_KERNEL()
    const Faults faults = GIVEN_FAULTS;
    if (was_reported(faults, BAD_OFFSETS) || was_reported(faults, BAD_COUNT)) {
        blank_bytes(REGION(first), first_size);
        blank_bytes(REGION(second), second_size);
        blank_bytes(REGION(third), third_size);
    }
}
