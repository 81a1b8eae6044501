#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clsort {

/// The size of a group in one dimension, and its side in two.
inline constexpr std::uint32_t exercise_group = 16;
inline constexpr std::uint32_t exercise_tile = 8;

/// One launch of a student's kernel, and what it must leave. The arrays are its first arguments.
struct Assignment {
    struct Array {
        const char* name;
        std::vector<std::int32_t> before;
        std::vector<std::int32_t> after;
        bool is_input = true;
        const char* hint = "";  ///< What a difference in it means, where that is not plain.
    };
    struct Number {
        const char* name;
        std::uint32_t value;
    };

    std::vector<Array> arrays;
    std::vector<Number> numbers;
    std::array<std::uint32_t, 2> items;  ///< Those with work. Groups are whole, so more may run.
    std::array<std::uint32_t, 2> group{exercise_group, 1};
};

struct Exercise {
    std::string_view name;
    std::string_view summary;
    /// The counts of keys that are tried, from the smallest.
    std::vector<std::uint32_t> counts;
    /// Every launch that is tried with these keys.
    std::vector<Assignment> (*assign)(const std::vector<std::int32_t>& keys);
    /// Keys have at most this many bits, so that sums of them do not overflow.
    unsigned key_bits = 32;

    [[nodiscard]] std::string kernel() const;
    [[nodiscard]] std::string file() const { return std::string{name} + ".cl"; }
    [[nodiscard]] std::string_view starter() const;
};

/// From the easiest.
const std::vector<Exercise>& exercises();

/// The source that goes before a student's.
std::string_view exercise_prelude();

}  // namespace clsort
