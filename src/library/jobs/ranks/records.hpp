#pragma once

#include "model/records.hpp"

namespace clsort::device::ranks {
#include "kernels/jobs/ranks/Records.h"
}
