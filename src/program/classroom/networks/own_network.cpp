#include "classroom/networks/own_network.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"

namespace clsort {
namespace {

Comparator read_comparator(const std::string& word, std::uint32_t wires) {
    const std::vector<std::string> ends = split(word, ":");
    const auto smaller = parse_unsigned(ends.front());
    const auto larger = parse_unsigned(ends.back());
    if (ends.size() != 2 || !smaller || !larger) {
        throw Failure{Fault::usage, "a network is a list of pairs of wires, such as 0:1,2:3,0:2, and {} is not a pair",
                      quote(word)};
    }
    if (*smaller == *larger) {
        throw Failure{Fault::usage, "the comparator {} has the same wire at both ends", quote(word)};
    }
    if (std::max(*smaller, *larger) >= wires) {
        throw Failure{Fault::usage, "the comparator {} is beyond the wires, which are 0 to {} here", quote(word),
                      wires - 1};
    }
    return {static_cast<std::uint32_t>(*smaller), static_cast<std::uint32_t>(*larger), 0};
}

/// 64 inputs from `first` on. Bit i of a wire's word is that wire in input first + i, whose top bit is wire 0.
std::vector<std::uint64_t> slice_inputs(std::uint64_t first, std::uint32_t wires) {
    constexpr std::array<std::uint64_t, 6> low_bits{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                                    0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
    std::vector<std::uint64_t> words;
    for (std::uint32_t bit = wires; bit-- > 0;) {
        words.push_back(bit < low_bits.size() ? low_bits[bit] : 0 - (first >> bit & 1));
    }
    return words;
}

Counterexample replay(const Network& network, std::uint64_t input) {
    Counterexample found{.descending = network.plan.descending, .zeros_and_ones = true};
    for (std::uint32_t bit = network.count; bit-- > 0;) {
        found.input.push_back(static_cast<std::int32_t>(input >> bit & 1));
    }
    found.output = found.input;
    for (const Round& round : network.rounds) {
        round.apply(found.output);
    }
    return found;
}

}  // namespace

Network read_own_network(std::string_view list, std::optional<std::uint32_t> wires, std::uint32_t most_wires,
                         bool descending) {
    Network network{"your network", wires.value_or(0), {"", 1, 0, descending}};
    std::vector<std::size_t> reached(most_wires);
    for (const std::string& word : split(list, ", \t\n")) {
        if (word.empty()) {
            continue;
        }
        Comparator each = read_comparator(word, wires.value_or(most_wires));
        if (descending) {
            std::swap(each.smaller, each.larger);
        }
        const std::size_t depth = std::max(reached[each.smaller], reached[each.larger]);
        if (depth == network.rounds.size()) {
            network.rounds.push_back({{}, fmt::format("layer, {}", depth + 1), std::vector<Layer>(1)});
        }
        network.rounds[depth].layers.front().comparators.push_back(each);
        reached[each.smaller] = reached[each.larger] = depth + 1;
        network.count = std::max({network.count, each.smaller + 1, each.larger + 1});
    }
    if (network.rounds.empty()) {
        throw Failure{Fault::usage, "the network has no comparators; write them as in 0:1,2:3,0:2"};
    }
    for (Round& round : network.rounds) {
        Layer& layer = round.layers.front();
        std::ranges::sort(layer.comparators, {},
                          [](const Comparator& each) { return std::min(each.smaller, each.larger); });
        layer.assign_columns();
    }
    network.plan.length = network.count;
    return network;
}

OwnProof prove_own(const Network& network) {
    std::vector<PlacedComparator> all;
    for (std::size_t layer = 0; layer < network.rounds.size(); ++layer) {
        for (const Comparator& each : network.rounds[layer].layers.front().comparators) {
            all.push_back({layer + 1, each});
        }
    }
    OwnProof proof{{std::uint64_t{1} << network.count}};
    std::vector<std::uint64_t> exchanges(all.size());
    std::optional<std::uint64_t> smallest;
    for (std::uint64_t first = 0; first < proof.inputs; first += 64) {
        std::vector<std::uint64_t> wires = slice_inputs(first, network.count);
        for (std::size_t i = 0; i < all.size(); ++i) {
            const Comparator& each = all[i].comparator;
            const std::uint64_t exchanged = wires[each.smaller] & ~wires[each.larger];
            wires[each.smaller] ^= exchanged;
            wires[each.larger] ^= exchanged;
            exchanges[i] |= exchanged;
        }
        std::uint64_t unsorted = 0;
        for (std::size_t wire = 1; wire < wires.size(); ++wire) {
            unsorted |= (wires[wire - 1] ^ wires[wire]) & wires[network.plan.descending ? wire : wire - 1];
        }
        for (; unsorted != 0; unsorted &= unsorted - 1) {
            const std::uint64_t input = first + std::countr_zero(unsorted);
            smallest = smallest && std::popcount(*smallest) <= std::popcount(input) ? smallest : input;
        }
    }
    if (smallest) {
        proof.counterexample = replay(network, *smallest);
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (exchanges[i] == 0) {
            proof.needless.push_back(all[i]);
        }
    }
    return proof;
}

}  // namespace clsort
