#pragma once

#include "cli/command.hpp"
#include "devices/measure/trial.hpp"

namespace clsort {

/// Other people's sorts that can run beside clsort on the engine's device.
using PeerFinder = std::function<std::vector<Contender>(Engine&)>;

Command bench_command(const PeerFinder& peers = {});

}  // namespace clsort
