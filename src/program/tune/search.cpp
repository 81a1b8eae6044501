#include "tune/search.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

namespace clsort {
namespace {

using Choices = std::vector<std::string>;
using TuningClock = std::chrono::steady_clock;

/// Times vary by about this much from run to run.
constexpr double clear_gain = 0.99;

Choices numbered(const char* name, std::initializer_list<unsigned> values) {
    Choices choices;
    for (const unsigned value : values) {
        choices.push_back(fmt::format("{}={}", name, value));
    }
    return choices;
}

/// The likeliest come first, for a slow compiler leaves time for only a few.
Choices carve_shapes() {
    // A group, the keys of a work-item, and whether pairs are stashed.
    // clang-format off
    constexpr std::array<std::array<unsigned, 3>, 13> shapes{{
        {256, 16, 1}, {256, 16, 0}, {384, 16, 0}, {256, 24, 0}, {256, 12, 1}, {128, 16, 0}, {512, 16, 0},
        {320, 16, 1}, {512, 8, 0}, {512, 16, 1}, {128, 24, 0}, {256, 8, 0}, {1024, 8, 0}}};
    // clang-format on
    Choices choices;
    for (const auto& [group, items, stash] : shapes) {
        choices.push_back(fmt::format("carve_group={},carve_items={},carve_stash={}", group, items, stash));
    }
    return choices;
}

/// A part of the plan, and its share of the time that is left when its turn comes.
struct Part {
    Choices choices;
    double share;
};

std::string joined_settings(const std::string& first, const std::string& second) {
    return first.empty() ? second : first + "," + second;
}

}  // namespace

std::optional<Found> search_shapes(const Tryer& tryer, TuningClock::time_point deadline) {
    const std::optional<double> before = tryer.time("");
    if (!before) {
        return std::nullopt;
    }
    Found best{"", *before, *before, 1};
    std::set<std::string> plans{tryer.plan_of("")};
    const std::array<Part, 4> parts{{{carve_shapes(), 0.5},
                                     {numbered("finish_group", {256, 128, 192, 384, 512, 64}), 0.55},
                                     {numbered("finish_loops", {1, 0}), 0.5},
                                     {{"line_fill=90,tree_fill=74", "line_fill=76,tree_fill=60"}, 1}}};
    for (const Part& part : parts) {
        const auto end = TuningClock::now() + (deadline - TuningClock::now()) * part.share;
        const std::string kept = best.settings;
        for (auto next = part.choices.begin(); next != part.choices.end() && TuningClock::now() < end;) {
            Choices batch;
            for (; next != part.choices.end() && batch.size() < tryer.batch; ++next) {
                if (const std::string settings = joined_settings(kept, *next);
                    plans.insert(tryer.plan_of(settings)).second) {
                    batch.push_back(settings);
                }
            }
            tryer.prepare(batch);
            for (const std::string& settings : batch) {
                ++best.tried;
                if (const auto ms = tryer.time(settings); ms && *ms < clear_gain * best.ms) {
                    best.settings = settings;
                    best.ms = *ms;
                }
            }
        }
    }
    // The least of many times is partly luck, so the winner must win again.
    if (!best.settings.empty()) {
        best.ms_before = tryer.time("").value_or(*before);
        best.ms = tryer.time(best.settings).value_or(best.ms_before);
    }
    return best.ms < clear_gain * best.ms_before ? best : Found{"", best.ms_before, best.ms_before, best.tried};
}

}  // namespace clsort
