#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "api/inspect.hpp"

namespace clsort {

struct Comparator {
    std::uint32_t smaller;  ///< The wire that gets the smaller key.
    std::uint32_t larger;
    std::uint32_t item;        ///< The work-item that runs it.
    std::uint32_t column = 0;  ///< Where it is drawn within its layer, so that none overlap.
};

/// Comparators that share no wire.
struct Layer {
    std::vector<Comparator> comparators{};
    std::uint32_t columns = 1;

    /// Puts each comparator in the first column that has room. They must be in the order of their upper wires.
    void assign_columns();
};

/// What one launch does. A kernel that works inside vectors runs several layers.
struct Round {
    NetworkLaunch launch;
    std::string name;  ///< "stage 2, pass 0", as the kernel's arguments count them.
    std::vector<Layer> layers;

    /// Equal keys stay where they are.
    template <class T, class Key = std::identity>
    void apply(std::vector<T>& wires, Key key = {}) const {
        for (const Layer& layer : layers) {
            for (const Comparator& each : layer.comparators) {
                if (std::invoke(key, wires[each.larger]) < std::invoke(key, wires[each.smaller])) {
                    std::swap(wires[each.larger], wires[each.smaller]);
                }
            }
        }
    }
};

/// The comparators of the launches that sort `count` keys, or of a list that has no kernel.
struct Network {
    std::string name;
    std::uint32_t count;
    NetworkPlan plan;
    std::vector<Round> rounds{};

    [[nodiscard]] bool is_launched() const { return !plan.schedule.empty(); }
    [[nodiscard]] std::uint64_t comparators() const;

    /// The longest chain of comparators of which each needs the one before.
    [[nodiscard]] std::uint32_t depth() const;

    /// "bitonic on 5 keys, padded to 8, ascending".
    [[nodiscard]] std::string title() const;

    /// "24 comparators, depth 6, 2 launches".
    [[nodiscard]] std::string figures() const;
};

/// The algorithms that have a Network, joined by commas.
std::string classic_names();

/// Refuses an algorithm that is not one of the classic kernels.
Network network_of(const Method& method, std::uint32_t count, bool descending, bool pairs = false);

}  // namespace clsort
