// Prints each kernel file that a kind of device would build, and its options, for the scripts that compile them.
#include <fmt/format.h>

#include <set>
#include <string>

#include "jobs/blanking.hpp"
#include "jobs/job.hpp"
#include "ops/driver.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t large_count = 1 << 26;

std::vector<Request> requests_to_build() {
    std::vector<Request> all{
        {u8, large_count}, {f16, large_count}, {i32, 100}, {u32, 100000, false, job::Starts{9000}, 4}};
    for (const KeyType& type : {f32, u64}) {
        for (const unsigned value_bytes : {0, 4, 8}) {
            all.insert(all.end(), {{type, 9000, false, job::Sort{}, value_bytes},
                                   {type, 100000, false, job::Sort{}, value_bytes},
                                   {type, 1600000, false, job::Sort{}, value_bytes},
                                   {type, 1 << 22, false, job::Sort{}, value_bytes},
                                   {type, large_count, false, job::Sort{}, value_bytes},
                                   {type, 500, false, job::Sort{}, value_bytes, {0, 10, 4}}});
        }
        for (const std::uint64_t top : {std::uint64_t{50}, std::uint64_t{1000}, std::uint64_t{9000}, large_count / 4}) {
            all.push_back({type, large_count, false, job::Top{top}, 4});
        }
        all.insert(all.end(), {{type, large_count, false, job::Ranks{1}, 0},
                               {type, 100000, false, job::Ranks{1000}, 0},
                               {type, 100000, false, job::Top{100}, 4},
                               {type, large_count, false, job::Groups{500}, 4},
                               {type, 100000, false, job::Groups{500}, 4},
                               {type, 100000, false, job::Search{500}, 4},
                               {type, 9000, false, job::Scan{}},
                               {type, large_count, false, job::Scan{}}});
        for (const std::uint64_t count : {std::uint64_t{9000}, large_count}) {
            all.push_back({.count = count, .job = job::Reduce{500, key_type_number(type)}, .value_bytes = type.bytes});
        }
    }
    for (const std::uint64_t count :
         {std::uint64_t{9000}, std::uint64_t{100000}, std::uint64_t{1} << 22, large_count}) {
        all.push_back({.type = f32, .count = count, .records = {8, 0}});
    }
    all.insert(all.end(),
               {{.type = u64, .count = large_count, .records = {16, 8}},
                {.type = f32, .count = 500, .records = {12, 4}},
                {.type = f32, .count = 500, .apart = true, .live_bytes = 4, .floats = FloatOrder::numpy},
                {.type = f32, .count = 500, .job = job::Sort{}, .value_bytes = 12, .floats = FloatOrder::numpy},
                {.type = u32,
                 .count = 500,
                 .job = job::Argsort{},
                 .value_bytes = 4,
                 .segments = {10},
                 .local_indices = true,
                 .more = {{{CLSORT_U32}}}}});
    return all;
}

DeviceFacts facts_of(const std::string& kind) {
    DeviceFacts facts;
    facts.kind = kind == "cpu" ? DeviceKind::cpu : DeviceKind::discrete_gpu;
    facts.compute_units = 100;
    facts.max_group = 1024;
    facts.local_bytes = 48 << 10;
    facts.global_bytes = facts.max_buffer_bytes = 64ULL << 30;
    if (kind == "amd" || kind == "intel") {
        facts.vendor = kind == "amd" ? "Advanced Micro Devices, Inc." : "Intel(R) Corporation";
        facts.max_group = kind == "amd" ? 256 : 512;
        facts.least_required_width = kind == "amd" ? 0 : 8;
        facts.local_bytes = 64 << 10;
        facts.max_buffer_bytes = 4ULL << 30;
    } else if (kind != "cpu" && kind != "gpu") {
        facts.nvidia_major = std::stoi(kind);
    }
    return facts;
}

struct BuildList final : Loader {
    cl::Kernel load(const KernelSpec& spec, const Operation* /*user*/) override {
        builds.insert(fmt::format("{} {}", spec.file, spec.option_text()));
        return {};
    }

    std::set<std::string> builds;
};

void print_builds(const std::string& kind, const std::string& settings) {
    const DeviceFacts facts = facts_of(kind);
    BuildList list;
    for (const Request& request : requests_to_build()) {
        for (const char* portable : {"portable,quick=2", "portable,meetings=2,top_once_room=512"}) {
            Problem problem = pose_problem(facts, request, {}, kind == "cpu" || kind == "gpu" ? portable : settings);
            problem.alone = kind == "cpu";
            make_job_driver(problem, list);
        }
    }
    for (const std::string& build : list.builds) {
        fmt::print("{}\n", build);
    }
}

}  // namespace
}  // namespace clsort

int main(int count, char** arguments) try {
    clsort::print_builds(count > 1 ? arguments[1] : "", count > 2 ? arguments[2] : "");
} catch (const std::exception& error) {
    fmt::print(
        stderr,
        "{}. Give cpu, gpu, amd, intel or the major number of an NVIDIA compute capability, and perhaps settings.\n",
        error.what());
    return 2;
}
