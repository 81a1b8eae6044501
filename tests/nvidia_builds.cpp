// Prints each kernel file that an NVIDIA GPU of this compute capability would build, and its options, for ptx.sh.
#include <fmt/core.h>

#include <set>
#include <string>

#include "ops/segments/plan.hpp"
#include "ops/tally/plan.hpp"

namespace clsort {
namespace {

void print_builds(unsigned major) {
    DeviceFacts facts;
    facts.kind = DeviceKind::discrete_gpu;
    facts.compute_units = 100;
    facts.max_group = 1024;
    facts.nvidia_major = major;
    facts.local_bytes = 48 << 10;
    facts.global_bytes = facts.max_buffer_bytes = 64ULL << 30;
    std::set<std::string> builds;
    for (const KeyType& type : {f32, u64}) {
        for (const unsigned value_bytes : {0, 4, 8}) {
            const Payload payload = value_bytes > 0 ? Payload::values : Payload::none;
            for (const std::uint64_t count : {std::uint64_t{9000}, large_count}) {
                const RadixPlan plan = plan_radix(pose_problem(facts, {type, count, false, payload, value_bytes}));
                builds.insert("gpu/Finish.cl " + plan.finish_options);
                if (!plan.levels.empty()) {
                    builds.insert({"gpu/Sample.cl " + plan.sample_options, "gpu/Count.cl " + plan.count_options,
                                   "gpu/Place.cl " + plan.count_options, "gpu/Split.cl " + plan.split_options});
                }
                if (plan.survey.groups > 0) {
                    builds.insert("gpu/Survey.cl " + plan.count_options);
                }
            }
            const Request rows{type, 1 << 20, false, payload, value_bytes, {32}};
            builds.insert("gpu/Short.cl " + plan_segments(pose_problem(facts, rows)).options);
        }
    }
    for (const KeyType& type : {u8, f16}) {
        if (const auto tally = plan_tally(pose_problem(facts, {type, large_count}))) {
            builds.insert("gpu/Tally.cl " + tally->options);
        }
    }
    for (const std::string& build : builds) {
        fmt::print("{}\n", build);
    }
}

}  // namespace
}  // namespace clsort

int main(int count, char** arguments) try {
    clsort::print_builds(std::stoi(count > 1 ? arguments[1] : ""));
} catch (const std::exception&) {
    std::fputs("Give the major number of a compute capability.\n", stderr);
    return 2;
}
