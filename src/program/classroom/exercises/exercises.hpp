#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clsort {

/// The size of a group in one dimension, and its side in two.
inline constexpr std::uint32_t exercise_group = 16;
inline constexpr std::uint32_t exercise_tile = 8;

/// What an output holds before the launch.
inline constexpr std::int32_t unwritten = -999;

/// One launch of a student's kernel, and what it must leave. The arrays are its first arguments.
struct Assignment {
    struct Array {
        std::string name;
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

/// The most that any one work-item or group does in a launch. A work-item's ints count once, however often it touches
/// them.
struct Effort {
    static constexpr std::uint64_t any = UINT32_MAX;

    std::uint64_t reads = any;
    std::uint64_t writes = any;
    std::uint64_t local = any;
    std::uint64_t barriers = any;
    std::uint64_t group_writes = any;

    void raise(const Effort& other);
};

struct EffortMeasure {
    std::string_view name;
    const char* words;
    std::uint64_t Effort::*field;
};

inline constexpr std::array<EffortMeasure, 5> effort_measures{{
    {"reads", "global ints read by a work-item", &Effort::reads},
    {"writes", "global ints written by a work-item", &Effort::writes},
    {"local", "local ints touched by a work-item", &Effort::local},
    {"barriers", "barriers", &Effort::barriers},
    {"group_writes", "global writes by a group", &Effort::group_writes},
}};

inline void Effort::raise(const Effort& other) {
    for (const EffortMeasure& measure : effort_measures) {
        this->*measure.field = std::max(this->*measure.field, other.*measure.field);
    }
}

struct Budget {
    Effort most{};
    bool vectors = false;    ///< Global memory moves an int4 at a time.
    bool coalesced = false;  ///< Neighbouring work-items touch neighbouring ints.
};

struct Exercise {
    std::string name;
    std::string summary{};
    unsigned lesson = 0;
    /// The counts of keys that are tried, from the smallest.
    std::vector<std::uint32_t> counts;
    /// Every launch that is tried with these keys.
    std::function<std::vector<Assignment>(const std::vector<std::int32_t>& keys)> assign{};
    Budget budget{};
    /// Keys have at most this many bits, so that sums of them do not overflow.
    unsigned key_bits = 32;
    unsigned points = 10;
    std::string starter{};
    /// Of a lecturer's own: where it lies, and the kernel whose results are the right ones.
    std::string folder{};
    std::string solution{};

    [[nodiscard]] std::string kernel() const;
    [[nodiscard]] std::string file() const { return name + ".cl"; }
};

/// From the easiest.
const std::vector<Exercise>& exercises();

/// Each count up to two groups and a few, and a larger one.
std::vector<std::uint32_t> usual_counts();

/// One of exercises(), or a lecturer's folder.
Exercise find_exercise(const std::string& name);

std::string read_source(const std::string& path);

/// The source that goes before a student's.
std::string_view exercise_prelude();

}  // namespace clsort
