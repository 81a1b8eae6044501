#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/key_type.hpp"

namespace clsort {

/// How a file stores an array of keys.
struct ArrayLayout {
    KeyType type = i32;
    std::vector<std::uint64_t> shape{};
    bool big_endian = false;
    bool fortran_order = false;  ///< The first axis varies fastest, and not the last.
    std::string code{};  ///< NumPy's, for a type that is sorted as the key type: b1, or such as M8[ns] and m8[s].

    /// Whether its least integer stands for NaT, which sorts last.
    [[nodiscard]] bool has_nat() const { return code.starts_with('M') || code.starts_with('m'); }

    [[nodiscard]] std::uint64_t count() const;
};

bool is_npy(std::string_view bytes);

/// The size of the header that starts with these bytes. Twelve of them are enough.
std::uint64_t npy_header_size(std::string_view start);

/// Reads the header of a .npy file of version 1, 2 or 3.
ArrayLayout read_npy_header(std::string_view bytes);

/// Refuses data of another size than the header promises.
void check_npy_data(const ArrayLayout& layout, std::uint64_t bytes);

std::string npy_header(const ArrayLayout& layout);

}  // namespace clsort
