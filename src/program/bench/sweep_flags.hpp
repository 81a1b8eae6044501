// The flags of `clsort bench` that say what to sort.
#pragma once

#include "bench/sweep.hpp"
#include "cli/flags.hpp"

namespace clsort {

struct NpyKeys {
    KeyType type;
    HostArray keys;
};

/// All the keys of a .npy file, in the order in which it stores them. An error names the file.
NpyKeys read_npy_keys(const std::string& path);

Sweep read_sweep(const Arguments& arguments);

}  // namespace clsort
