#pragma once

#include "devices/measure/trial.hpp"

namespace clsort {

class Engine;

/// The physical limit of a sort: the data read once and written once. A run queues `copies` of them.
Contender copy_contender(Engine& engine, unsigned copies = 1);

}  // namespace clsort
