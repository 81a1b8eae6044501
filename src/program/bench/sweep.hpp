#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/inspect.hpp"
#include "devices/measure/trial.hpp"

namespace clsort {

struct Mode {
    std::string_view name;
    job::Parameters job;
    unsigned value_bytes;
    bool apart = false;
    bool two_keys = false;
    unsigned record_bytes = 0;  ///< The key comes first in each.
};

/// "all" stands for the plain sorts, which come first.
inline constexpr std::size_t plain_modes = 5;
inline constexpr std::array<Mode, 18> modes{{
    {"keys", job::Sort{}, 0},
    {"pairs", job::Sort{}, 4},
    {"pairs64", job::Sort{}, 8},
    {"argsort", job::Argsort{}, 4},
    {"argsort64", job::Argsort{}, 8},
    {"pairs128", job::Sort{}, 16},
    {"keys-apart", job::Sort{}, 0, true},
    {"pairs-apart", job::Sort{}, 4, true},
    {"lexsort", job::Argsort{}, 4, false, true},
    {"records8", job::Sort{}, 0, false, false, 8},
    {"records16", job::Sort{}, 0, false, false, 16},
    {"records32", job::Sort{}, 0, false, false, 32},
    {"records64", job::Sort{}, 0, false, false, 64},
    {"records32-apart", job::Sort{}, 0, true, false, 32},
    {"median", job::Ranks{1, true}, 0},
    {"quartiles", job::Ranks{3, true}, 0},
    {"groups", job::Groups{}, 4},
    {"gather", job::Gather{}, 16},
}};

/// What is done with a case's keys: one whole sort, unless a field says otherwise.
struct Shape {
    std::string name{};  ///< Empty for the whole sort.
    std::uint64_t row_length = 0;
    std::optional<std::uint64_t> segment_length{};  ///< As generate_offsets() takes it.
    std::optional<std::uint64_t> top{};
    std::optional<std::uint64_t> alive{};  ///< A live count, in percent of the keys.
};

/// Every combination of these is one case.
struct Sweep {
    std::vector<Mode> modes;
    std::vector<KeyType> types;  ///< If empty, each distribution has its usual type.
    std::vector<Distribution> distributions;
    std::vector<std::uint64_t> sizes;
    std::uint64_t seed = 1;
    bool descending = false;
    bool host_to_host = false;
    bool profile = false;
    std::optional<unsigned> repeats;
    std::vector<Shape> shapes{Shape{}};
    bool numpy_order = false;
    bool row_calls = false;

    /// Each key type with each distribution.
    [[nodiscard]] std::vector<std::pair<KeyType, const Distribution*>> inputs() const;
    [[nodiscard]] std::size_t cases() const { return modes.size() * inputs().size() * sizes.size() * shapes.size(); }
};

struct Row {
    Measurement measurement;
    std::string family;
    /// For a peer, its time over that of the first of clsort's contenders.
    std::optional<double> ratio;
};

/// Every contender on one input.
struct Case {
    Mode mode;
    KeyType type;
    std::string_view distribution;
    std::uint64_t size;
    std::vector<Row> rows;
    std::vector<std::string> refusals;
    std::string shape{};
    bool exact = true;  ///< How the results were checked.
};

/// A sweep checks larger results by order and checksum: a reference sort for each would take most of its time.
inline constexpr std::uint64_t sweep_exact_limit = 1 << 18;

/// Runs the cases in turn. `before` hears of each case and contender, and `after` of each finished case.
std::vector<Case> run_sweep(const Sweep& sweep, const std::vector<Contender>& contenders,
                            const std::function<void(const Case&, const Contender&)>& before,
                            const std::function<void(const Case&)>& after);

/// How one family of peers compares over a sweep, taking its fastest member in each case.
struct Comparison {
    std::string family;
    std::size_t cases = 0;
    double geometric_mean = 0;
    double least = 0;
    double greatest = 0;
};

std::vector<Comparison> compare(const std::vector<Case>& cases);

}  // namespace clsort
