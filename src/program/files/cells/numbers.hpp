#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/key_type.hpp"

namespace clsort {

/// How a column writes its numbers.
struct NumberStyle {
    char mark = '.';          ///< Before the decimals. The other of point and comma may group the digits.
    std::string_view unit{};  ///< A currency sign or a unit, which each number then has.
    int power = 0;            ///< Of ten, by which it is multiplied.
};

/// A cell of text, understood.
struct Number {
    /// What a cell's points and commas say about the decimal mark.
    enum class Marks : std::uint8_t {
        none,
        doubtful,  ///< As in 1,234 and 1.234, which the other style reads too.
        telling,
    };

    double value = 0;             ///< The nearest double.
    std::uint64_t magnitude = 0;  ///< Of an integer.
    bool integer = false;         ///< It is written as one, and has at most 64 bits.
    bool negative = false;
    bool rounded = false;  ///< Another number may have the same `value`.
    Marks marks = Marks::none;

    /// The key of this type, if the type holds the number. Floats take the nearest finite value.
    [[nodiscard]] std::optional<std::uint64_t> key(KeyType type) const;
};

/// Reads an unpadded 12, +5, -1.5, 1e3, 1,234.5, (640.00), 0x1F, inf or nan.
std::optional<Number> parse_number(std::string_view text, const NumberStyle& style = {});

/// What stands beside the number in "$5" or "5 kg". Empty if nothing does.
std::string_view find_unit(std::string_view text);

/// Removes a plus, a minus or any dash, and returns whether the number is then negative.
bool take_sign(std::string_view& text);

/// Appends bytes that order the cells that parse_number() reads by all their digits. NaNs are last, and equal.
void append_exact(std::string_view cell, const NumberStyle& style, std::string& bytes);

}  // namespace clsort
