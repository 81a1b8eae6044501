// A network that is given as a list of comparators.
#pragma once

#include <optional>
#include <string_view>

#include "classroom/networks/network.hpp"
#include "classroom/networks/proof.hpp"

namespace clsort {

/// Reads "0:1,2:3", where a:b leaves the smaller key on wire a; `descending` turns every comparator round. Without
/// `wires`, the highest that is named is the last. Each round is one layer, as early as its comparators can run.
Network read_own_network(std::string_view list, std::optional<std::uint32_t> wires, std::uint32_t most_wires,
                         bool descending);

struct PlacedComparator {
    std::size_t layer;  ///< From 1.
    Comparator comparator;
};

struct OwnProof : Proof {
    std::vector<PlacedComparator> needless{};  ///< Those that never exchange their keys.
};

/// Runs every input of zeros and ones, on the host. There are at most most_keys_proved wires.
OwnProof prove_own(const Network& network);

}  // namespace clsort
