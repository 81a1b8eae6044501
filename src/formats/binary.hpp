#pragma once

#include <cstdint>
#include <string_view>

#include "data/host_array.hpp"
#include "data/key_type.hpp"
#include "formats/files.hpp"

namespace clsort {

/// How a file stores an array of keys.
struct BinaryLayout {
    KeyType type = i32;
    bool big_endian = false;
    bool npy = false;  ///< With NumPy's header, or else raw.
};

struct BinaryArray {
    BinaryLayout layout;
    HostArray keys;  ///< In the machine's byte order.
};

bool is_npy(std::string_view bytes);

/// Reads a one-dimensional .npy file of version 1, 2 or 3.
BinaryArray read_npy(std::string_view bytes);

/// Reads little-endian keys with nothing around them.
BinaryArray read_raw(std::string_view bytes, KeyType type);

/// Writes the first `count` keys.
void write_binary(const BinaryLayout& layout, HostArray keys, std::uint64_t count, Output& output);

}  // namespace clsort
