// What each exercise's kernel must do, worked out on the host. The tasks stand in the starter files.
#include "classroom/exercises/exercises.hpp"

#include <algorithm>
#include <numeric>

#include "base/embedded.hpp"
#include "classroom/networks/network.hpp"

namespace clsort {

std::span<const EmbeddedFile> embedded_starters();

namespace {

using Ints32 = std::vector<std::int32_t>;
using Assignments = std::vector<Assignment>;

std::uint32_t size_of(const Ints32& keys) {
    return static_cast<std::uint32_t>(keys.size());
}

std::uint32_t groups_of(const Ints32& keys) {
    return static_cast<std::uint32_t>(ceil_div(keys.size(), exercise_group));
}

Assignment::Array input(const char* name, const Ints32& words) {
    return {name, words, words};
}

Assignment::Array output(const char* name, const Ints32& words, const char* hint = "") {
    return {name, Ints32(words.size(), unwritten), words, false, hint};
}

Assignments assign_comparator(const Ints32& keys) {
    const auto [low, high] = std::ranges::minmax(keys);
    return {{{{"keys", keys, {low, high}}}, {{"descending", 0}}, {1, 1}, {1, 1}},
            {{{"keys", keys, {high, low}}}, {{"descending", 1}}, {1, 1}, {1, 1}}};
}

Assignments assign_odd_even(const Ints32& keys) {
    Assignments all;
    for (const std::uint32_t odd : {0U, 1U}) {
        Ints32 after = keys;
        for (std::size_t left = odd; left + 1 < keys.size(); left += 2) {
            std::tie(after[left], after[left + 1]) = std::minmax(keys[left], keys[left + 1]);
        }
        all.push_back(
            {{{"keys", keys, after}}, {{"count", size_of(keys)}, {"odd", odd}}, {(size_of(keys) + 1) / 2, 1}});
    }
    return all;
}

/// Each pass gets the keys as the passes before it leave them.
template <Algorithm algorithm, bool with_values>
Assignments assign_passes(const Ints32& keys) {
    Ints32 values(keys.size());
    std::iota(values.begin(), values.end(), 0);
    const auto keys_now = [&] {
        Ints32 now;
        for (const std::int32_t value : values) {
            now.push_back(keys[value]);
        }
        return now;
    };
    Assignments all;
    for (const Round& round : network_of({algorithm}, size_of(keys), false).rounds) {
        const NetworkLaunch& launch = round.launch;
        Assignment pass{{input("keys", keys_now()), input("values", values)},
                        {{"items", launch.items}, {"stage", launch.stage}, {"pass", launch.pass}},
                        {launch.items, 1}};
        round.apply(values, [&](std::int32_t value) { return keys[value]; });
        pass.arrays[0].after = keys_now();
        pass.arrays[1].after = values;
        if (!with_values) {
            pass.arrays.pop_back();
        }
        if (launch.kernel != NetworkKernel::bitonic_first_stage) {
            all.push_back(std::move(pass));
        }
    }
    return all;
}

/// A work-item for each key, and the count after the arrays.
Assignments for_each_key(const Ints32& keys, std::vector<Assignment::Array> arrays) {
    return {{std::move(arrays), {{"count", size_of(keys)}}, {size_of(keys), 1}}};
}

Assignments assign_warm_up(const Ints32& keys) {
    return for_each_key(keys, {input("keys", keys), output("reversed", {keys.rbegin(), keys.rend()})});
}

Assignments assign_local_sort(const Ints32& keys) {
    Ints32 sorted = keys;
    for (auto group = sorted.begin(); group != sorted.end(); group += exercise_group) {
        std::sort(group, group + exercise_group);
    }
    return for_each_key(keys, {{"keys", keys, sorted}});
}

Assignments assign_reduction(const Ints32& numbers) {
    Ints32 sums(groups_of(numbers));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        sums[i / exercise_group] += numbers[i];
    }
    return for_each_key(numbers, {input("numbers", numbers), output("sums", sums)});
}

Assignments assign_histogram(const Ints32& keys) {
    Ints32 counts(4);
    for (const std::int32_t key : keys) {
        ++counts[key & 3];
    }
    return for_each_key(keys, {input("keys", keys), {"counts", Ints32(4), counts, false}});
}

Assignments assign_scan(const Ints32& numbers) {
    Ints32 sums(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        sums[i] = i % exercise_group == 0 ? 0 : sums[i - 1] + numbers[i - 1];
    }
    return for_each_key(numbers, {input("numbers", numbers), output("sums", sums)});
}

Assignments assign_scatter(const Ints32& keys) {
    Ints32 offsets(4 * groups_of(keys));
    for (std::size_t i = 0; i < keys.size(); ++i) {
        ++offsets[(keys[i] & 3) * groups_of(keys) + i / exercise_group];
    }
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0);
    Ints32 moved = keys;
    std::ranges::stable_sort(moved, {}, [](std::int32_t key) { return key & 3; });
    return for_each_key(keys, {input("keys", keys), input("offsets", offsets), output("moved", moved)});
}

Assignments assign_transpose(const Ints32& source) {
    constexpr const char* hint =
        "It holds the first local id of the work-item that touched each element. Along a row those must rise, or the "
        "accesses do not coalesce.";
    Assignments all;
    for (std::uint32_t width = 1; width <= source.size(); ++width) {
        const std::uint32_t height = size_of(source) / width;
        if (width * height != source.size() || std::max(width, height) > 3 * exercise_tile) {
            continue;
        }
        Ints32 target(source.size());
        Ints32 readers(source.size());
        Ints32 writers(source.size());
        for (std::uint32_t i = 0; i < source.size(); ++i) {
            target[i % width * height + i / width] = source[i];
            readers[i] = static_cast<std::int32_t>(i % width % exercise_tile);
            writers[i] = static_cast<std::int32_t>(i % height % exercise_tile);
        }
        all.push_back({{input("source", source), output("target", target), output("readers", readers, hint),
                        output("writers", writers, hint)},
                       {{"width", width}, {"height", height}},
                       {width, height},
                       {exercise_tile, exercise_tile}});
    }
    return all;
}

std::string_view starter_file(std::string_view name) {
    return std::ranges::find(embedded_starters(), name, &EmbeddedFile::name)->text;
}

}  // namespace

std::string Exercise::kernel() const {
    std::string kernel = name;
    std::ranges::replace(kernel, '-', '_');
    return kernel;
}

std::vector<std::uint32_t> usual_counts() {
    std::vector<std::uint32_t> counts(2 * exercise_group + 3);
    std::iota(counts.begin(), counts.end(), 1);
    counts.push_back(200);
    return counts;
}

const std::vector<Exercise>& exercises() {
    static const std::vector<Exercise> all = [] {
        const std::vector<std::uint32_t> any = usual_counts();
        const std::vector<std::uint32_t> powers{2, 4, 8, 16, 32, 64};
        // A budget is reads, writes, local ints, barriers, and a group's writes. It leaves room for other honest ways.
        std::vector<Exercise> list{
            {"warm-up", "Copy an array backwards.", 0, any, assign_warm_up, {{1, 1}}},
            {"comparator", "Order two keys.", 1, {2}, assign_comparator, {{2, 2}}},
            {"odd-even",
             "A phase of odd-even transposition, with half as many work-items as keys.",
             1,
             any,
             assign_odd_even,
             {{2, 2, 4}}},
            {"bitonic-pass",
             "A pass of the bitonic network.",
             2,
             powers,
             assign_passes<Algorithm::bitonic_scalar, false>,
             {{2, 2, 4}}},
            {"key-value",
             "The same pass, with a value for each key.",
             2,
             powers,
             assign_passes<Algorithm::bitonic_scalar, true>,
             {{4, 4, 8}}},
            {"bitonic-int4",
             "The same pass, four keys at a time.",
             3,
             {8, 16, 32, 64, 256},
             assign_passes<Algorithm::bitonic, false>,
             {{8, 8, 16}, true}},
            {"bitonic-local",
             "A group's whole sort, in local memory.",
             3,
             {16, 32, 160},
             assign_local_sort,
             {{2, 2, 12, 24}}},
            {"reduction", "A group's sum, with barriers.", 4, any, assign_reduction, {{2, 1, 10, 12}}, 24},
            {"transpose",
             "Turn a matrix so that reads and writes both coalesce.",
             5,
             {1, 2, 3, 4, 6, 8, 9, 12, 18, 64, 72, 81, 153, 256, 437},
             assign_transpose,
             {{1, 3, 4, 4}, false, true}},
            {"scatter",
             "Move keys to their digits' places, and keep their order.",
             6,
             any,
             assign_scatter,
             {{20, 1, 80, 40}}},
            {"histogram", "Count digits, with atomics.", 7, any, assign_histogram, {{1, 4, 20, 12, 4}}},
            {"scan", "A group's prefix sum.", 7, any, assign_scan, {{2, 2, 12, 20}}, 24},
        };
        for (Exercise& exercise : list) {
            exercise.starter = starter_file(exercise.file());
        }
        return list;
    }();
    return all;
}

std::string_view exercise_prelude() {
    return starter_file("Prelude.h");
}

}  // namespace clsort
