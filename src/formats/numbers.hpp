#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "data/key_type.hpp"

namespace clsort {

/// A cell of text, understood.
struct Number {
    enum class Kind : std::uint8_t {
        missing,       ///< Empty, NA, N/A or null.
        integer,       ///< Exactly `magnitude`, with its sign.
        long_integer,  ///< Only digits, but more than 64 bits of them.
        real,
    };
    Kind kind = Kind::missing;
    bool negative = false;
    std::uint64_t magnitude = 0;
    double value = 0;  ///< The nearest double.

    /// Whether `value` is a whole number's exact value, or the number is not whole anyway.
    [[nodiscard]] bool fits_double() const;

    /// The key of this type, if the type holds the number. Floats take the nearest finite value.
    [[nodiscard]] std::optional<std::uint64_t> key(KeyType type) const;
};

/// Reads 12, +5, -1.5, 1e3, inf or nan, padded or not. Gives nothing for other text, or for a number
/// beyond the range of a double.
std::optional<Number> parse_number(std::string_view text);

}  // namespace clsort
