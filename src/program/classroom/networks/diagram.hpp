// There is a wire for each index. A comparator is an arrow to the wire that gets the larger key.
#pragma once

#include <string>

#include "classroom/networks/network.hpp"
#include "classroom/networks/strip.hpp"

namespace clsort {

struct RadixTrace;
struct Trace;

/// More wires than this make a diagram, or a table with a column for each, too large to read.
inline constexpr std::uint32_t most_wires_drawn = 64;

std::string diagram_text(const Network& network);

svg::Picture draw(const Network& network);

/// With the keys on the wires.
svg::Picture draw(const Trace& trace, Flow flow = Flow::right);

/// Each pass as digits, counts, offsets, and a line for each key's move.
svg::Picture draw(const RadixTrace& trace, Flow flow = Flow::right);

}  // namespace clsort
