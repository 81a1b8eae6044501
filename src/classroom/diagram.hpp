// Wires run from left to right, index 0 on top. A comparator is an arrow to the wire that gets the larger key.
#pragma once

#include <string>

#include "classroom/network.hpp"
#include "measure/svg.hpp"

namespace clsort {

struct Trace;

/// More wires than this make a diagram, or a table with a column for each, too large to read.
inline constexpr std::uint32_t most_wires_drawn = 64;

std::string diagram_text(const Network& network);

svg::Picture draw(const Network& network);

/// With the keys on the wires. Each launch is a group of the class "launch", which the page shows and hides.
svg::Picture draw(const Trace& trace);

}  // namespace clsort
