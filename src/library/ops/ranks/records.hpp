#pragma once

#include "ops/records.hpp"

namespace clsort::device::ranks {
#include "kernels/ranks/Records.h"
}
