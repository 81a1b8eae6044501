// Where `clsort tune` keeps the shapes that it has found: in the cache, for one device, driver and version of clsort.
#pragma once

#include "model/device_facts.hpp"

namespace clsort {

/// Adds the rows that were kept for this device, unless they are stale or damaged.
DeviceFacts with_tuned_rows(DeviceFacts facts);

/// Keeps the rows of these facts. Returns whether the cache took them.
bool keep_tuned_rows(const DeviceFacts& facts);

}  // namespace clsort
