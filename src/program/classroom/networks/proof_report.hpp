#pragma once

#include <string>

#include "classroom/networks/own_network.hpp"
#include "devices/report.hpp"

namespace clsort {

/// "on 3 keys, ascending", and lines with the input and what came of it.
std::string example_text(const Counterexample& found);

/// Adds `proved`, `inputs` and any examples to a result.
void add_proof(Json& result, const Proof& proof);
void add_proof(Json& result, const OwnProof& proof);

/// Whether it sorts, and which comparators it can do without.
std::string proof_text(const OwnProof& proof);

}  // namespace clsort
