// The index arithmetic here is that of the kernels. A trace holds the two against each other at every launch.
#include "classroom/networks/network.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "devices/pairs.hpp"

namespace clsort {
namespace {

/// Gathers the comparators of one work-item.
class Owner {
public:
    Owner(std::vector<Layer>& layers, std::uint32_t item) : layers_{layers}, item_{item} {}

    void order(std::size_t layer, std::uint32_t left, std::uint32_t right, bool down) {
        layers_.resize(std::max(layers_.size(), layer + 1));
        layers_[layer].comparators.push_back({down ? right : left, down ? left : right, item_});
    }

    void sort_bitonic_four(std::uint32_t first, bool down) {
        order(1, first, first + 2, down);
        order(1, first + 1, first + 3, down);
        order(2, first, first + 1, down);
        order(2, first + 2, first + 3, down);
    }

private:
    std::vector<Layer>& layers_;
    std::uint32_t item_;
};

void add_bitonic(Owner owner, const NetworkPlan& plan, const NetworkLaunch& launch, std::uint32_t item) {
    const auto falls = [&](std::uint32_t index, std::uint32_t bits) {
        return (index >> bits & 1) != (plan.descending ? 1U : 0U);
    };
    if (launch.kernel == NetworkKernel::bitonic_first_stage) {
        owner.order(0, 4 * item, 4 * item + 1, false);
        owner.order(0, 4 * item + 2, 4 * item + 3, true);
        owner.sort_bitonic_four(4 * item, falls(item, 0));
        return;
    }
    const std::uint32_t lanes = launch.kernel == NetworkKernel::bitonic_int4 ? 4 : 1;
    const std::uint32_t distance = 1U << (launch.stage - launch.pass);
    const std::uint32_t left = 2 * item - (item & (distance - 1));
    const bool down = falls(left, launch.stage + 1);
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        owner.order(0, left * lanes + lane, (left + distance) * lanes + lane, down);
    }
    if (lanes == 4 && distance == 1) {
        owner.sort_bitonic_four(4 * left, down);
        owner.sort_bitonic_four(4 * left + 4, down);
    }
}

void add_odd_even(Owner owner, const NetworkPlan& plan, const NetworkLaunch& launch, std::uint32_t item) {
    const auto order_pair = [&](std::uint32_t left) {
        if (left + 1 < plan.length) {
            owner.order(0, left, left + 1, plan.descending);
        }
    };
    const std::uint32_t odd = launch.pass % 2;
    if (launch.kernel == NetworkKernel::odd_even_int4) {
        order_pair(4 * item + odd);
        order_pair(4 * item + odd + 2);
    } else if (launch.kernel == NetworkKernel::odd_even_half) {
        order_pair(2 * item + odd);
    } else if (item % 2 == odd) {
        order_pair(item);
    }
}

std::string round_name(const NetworkLaunch& launch, bool odd_even) {
    if (odd_even) {
        return fmt::format("phase {}, {}", launch.pass, launch.pass % 2 == 0 ? "even" : "odd");
    }
    return launch.kernel == NetworkKernel::bitonic_first_stage
               ? "first stage"
               : fmt::format("stage {}, pass {}", launch.stage, launch.pass);
}

}  // namespace

void Layer::assign_columns() {
    std::vector<std::uint32_t> free_from(1);
    for (Comparator& comparator : comparators) {
        const auto [upper, lower] = std::minmax(comparator.smaller, comparator.larger);
        const auto room =
            std::ranges::find_if(free_from, [wire = upper](std::uint32_t first) { return first <= wire; });
        comparator.column = static_cast<std::uint32_t>(room - free_from.begin());
        (room == free_from.end() ? free_from.emplace_back() : *room) = lower + 1;
    }
    columns = static_cast<std::uint32_t>(free_from.size());
}

std::uint64_t Network::comparators() const {
    std::uint64_t total = 0;
    for (const Round& round : rounds) {
        for (const Layer& layer : round.layers) {
            total += layer.comparators.size();
        }
    }
    return total;
}

std::uint32_t Network::depth() const {
    std::vector<std::uint32_t> reached(plan.length);
    for (const Round& round : rounds) {
        for (const Layer& layer : round.layers) {
            for (const Comparator& each : layer.comparators) {
                reached[each.smaller] = reached[each.larger] =
                    std::max(reached[each.smaller], reached[each.larger]) + 1;
            }
        }
    }
    return std::ranges::max(reached);
}

std::string Network::title() const {
    return fmt::format("{} on {} {}, {}{}", name, count, plan.pairs ? "pairs" : "keys",
                       plan.length > count ? fmt::format("padded to {}, ", plan.length) : "",
                       plan.descending ? "descending" : "ascending");
}

std::string Network::figures() const {
    return fmt::format("{}, depth {}{}", counted(comparators(), "comparator", "comparators"), depth(),
                       is_launched() ? ", " + counted(rounds.size(), "launch", "launches") : "");
}

std::string classic_names() {
    return list_names(algorithms, [](const AlgorithmInfo& each) { return is_classic(each.id); });
}

Network network_of(const Method& method, std::uint32_t count, bool descending, bool pairs) {
    const Algorithm algorithm = method.algorithm;
    if (pairs) {
        check_has_pairs(method);
    }
    if (!is_classic(algorithm)) {
        throw Refusal{Fault::usage, "{} does not launch once for each pass of a network; choose from {}", method.name(),
                      classic_names()};
    }
    const bool odd_even = info(algorithm).quadratic;
    const Request request = Request{i32, count, descending}.as_pairs(pairs ? 4 : 0);
    Network network{std::string{info(algorithm).name}, count, plan_network(algorithm, pose_problem({}, request))};
    for (const NetworkLaunch& launch : network.plan.schedule) {
        std::vector<Layer> layers(1);
        for (std::uint32_t item = 0; item < launch.items; ++item) {
            (odd_even ? add_odd_even : add_bitonic)({layers, item}, network.plan, launch, item);
        }
        std::ranges::for_each(layers, &Layer::assign_columns);
        network.rounds.push_back({launch, round_name(launch, odd_even), std::move(layers)});
    }
    return network;
}

}  // namespace clsort
