// Keys like those that programs sort: they cluster and repeat. In a type that is too narrow for them, they lose their
// lowest bits.
#pragma once

#include "trial/generate.hpp"

namespace clsort::real_keys {

/// One of a screen's 8160 tiles, above the 32 bits of a depth. Each splat covers four neighbouring tiles.
std::uint64_t splats(const KeyDraw& draw);

/// The distances of a scene's points from the camera.
std::uint64_t depths(const KeyDraw& draw);

/// A scene's points along a Z-order curve, with 10 or 21 bits for each axis.
std::uint64_t morton30(const KeyDraw& draw);
std::uint64_t morton63(const KeyDraw& draw);

/// Particles' cells in a grid of 128^3, in the order of the frame before. A quarter have moved to the next cell.
std::uint64_t cells(const KeyDraw& draw);

/// The source above the target, in an R-MAT graph of 2^22 nodes (Chakrabarti, Zhan and Faloutsos, 2004).
std::uint64_t edges(const KeyDraw& draw);

/// Words by Zipf's law, numbered at random in a vocabulary of 2^17.
std::uint64_t tokens(const KeyDraw& draw);

/// Which of 256 experts each token is sent to. Some are far more popular than others.
std::uint64_t experts(const KeyDraw& draw);

}  // namespace clsort::real_keys
