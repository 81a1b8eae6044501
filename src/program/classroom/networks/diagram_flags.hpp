// The flags that `trace`, `network` and `prove` share.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "classroom/networks/network.hpp"
#include "cli/flags.hpp"

namespace clsort {

/// A format that a command can write.
struct Medium {
    std::string_view name;
};

std::vector<Flag> diagram_flags(std::span<const Medium> media, const std::string& algorithm_names);

/// --format, or else --json, or else the extension of -o.
std::string_view read_medium(const Arguments& arguments, std::span<const Medium> media);

/// The network that -a, -r and --pairs choose for this many keys.
Network read_network(const Arguments& arguments, std::uint64_t count);

/// The comparators that the operands list, with -s and -r.
Network read_operand_network(const Arguments& arguments, std::uint32_t most_wires);

}  // namespace clsort
