// What the binary searches share.
#include "block/Share.h"
#include "core/Bounds.h"

// What a search skips if its probe is below its limit. Either way, left / 2 keys remain.
#define STEP(left) ((left) - (left) / 2)

// One unused slot in each 32 spreads a search's first probes over the banks.
#define SPREAD(place) ((place) + (place) / 32)
