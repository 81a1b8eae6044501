// Sorts small enough for a simulator, that reach every kernel. tests/oclgrind.sh enables them.
#include <algorithm>
#include <iterator>
#include <set>

#include "base/text.hpp"
#include "helpers/rig.hpp"
#include "selftest/probe.hpp"

namespace clsort::test {
namespace {

using KernelNames = std::set<std::string>;

/// The CPU's kernels have some of the same names as the GPU's.
std::string qualified(bool for_cpus, std::string_view name) {
    return fmt::format("{}{}", for_cpus ? "cpu/" : "", name);
}

/// The word before `void` tells for which devices a kernel is built.
KernelNames sorting_kernels() {
    KernelNames names;
    for (const EmbeddedFile& file : embedded_kernels()) {
        for (const std::string& line : split(file.text, "\n")) {
            const std::vector<std::string> words = split(line, " (");
            if (words.size() > 2 && lower(words[0]).ends_with("kernel") && words[1] == "void" &&
                !file.name.starts_with("classroom/")) {
                names.insert(qualified(words[0] == "WORKER_KERNEL", words[2]));
                names.insert(qualified(words[0] != "kernel" && words[0] != "GROUP_KERNEL", words[2]));
            }
        }
    }
    return names;
}

Request sum_by_key(std::uint64_t count) {
    return {.count = count, .job = job::Reduce{count, CLSORT_F32}, .value_bytes = 4};
}

class Simulated : public testing::Test {
protected:
    /// Each sort has a context of its own: Oclgrind confuses what is initialised in a new buffer with a freed one.
    void sort(const Request& request, const Method& method, std::string_view keys = "uniform",
              std::uint64_t longest_segment = 0) {
        Rig rig;
        const Probe probe{request, method, &distribution(keys), 1, longest_segment};
        const auto note = [&](const Step& step) {
            launched_.insert(qualified(method.algorithm == Algorithm::radix_cpu, step.kernel));
        };
        rig.engine().watch(note, [&] { EXPECT_EQ(probe.find_fault(rig.sorter()), std::nullopt) << probe.describe(); });
    }

    static Method radix(const std::string& tuning, unsigned group = 32) { return {Algorithm::radix, group, tuning}; }

    KernelNames launched_;
};

TEST_F(Simulated, DISABLED_EveryKernel) {
    for (const AlgorithmInfo& each : algorithms) {
        if (is_classic(each.id)) {
            sort({f32, 37}, {each.id, 16});
        }
    }
    sort({f32, 300}, {Algorithm::radix_plain, 16});
    sort({f32, 1100}, {Algorithm::bitonic_fused, 32});

    const std::string levels = "pieces_limit=0,max_fan=4,broad_fan=0,line_fill=50,tree_fill=40";
    const Method cut{Algorithm::radix_cpu, {}, "single_limit=0,width=8"};
    for (const char* keys : {"uniform", "zipf", "reversed"}) {
        for (const Request& request : {Request{i32, 1500}, Request{i32, 1500, false, job::Argsort{}, 4}}) {
            sort(request, radix(levels), keys);
            sort(request, cut, keys);
        }
    }
    sort({u64, 1500, false, job::Sort{}, 4}, radix("pieces_limit=0,line_fill=200,tree_fill=200,carve_stash=2"),
         "low-entropy");
    sort({u32, 1500, false, job::Sort{}, 4}, radix("pieces_limit=0,max_fan=16,broad_fan=0,line_fill=10,tree_fill=10"),
         "experts");
    sort({i32, 1500}, radix("pieces_limit=0,line_fill=200,wide=1"));
    sort({u8, 1500, true}, radix("tally_from=2"), "zipf");
    sort({u64, 1500, false, job::Sort{}, 4}, radix(levels + ",carve_stash=1,finish_holds=1"), "splats");
    for (const Request& request : {Request{u32, 1500}, Request{u32, 1500, false, job::Argsort{}, 4}}) {
        sort(request, radix(levels + ",finish_loops=0"), "two-values");
    }
    sort({.count = 1500, .records = {8, 4}}, radix(levels + ",carve_stash=2,finish_holds=1"), "zipf");
    sort({.type = u64, .count = 1500, .records = {16, 0}}, radix(levels + ",carve_stash=1"), "zipf");
    sort({i32, 8200}, {Algorithm::radix_cpu}, "low-entropy");
    sort({i32, 4400}, {Algorithm::radix_cpu, {}, "quick=2"});
    sort({f32, 4400}, {Algorithm::radix_cpu, {}, "quick=2,quick_alone=0"}, "zipf");
    sort({i32, 1400, false, job::Argsort{}, 4, {700}}, {Algorithm::radix_cpu, {}, "long_from=1"});

    for (const Method& method : {radix("short_limit=64"), Method{Algorithm::radix_cpu, {}, "bucket_kib=1"}}) {
        sort({u64, 1100, true, job::Sort{}, 8}, method, "low-entropy");
        sort({i32, 1000, false, job::Sort{}, 0, {5}}, method);
        sort({i32, 2500, false, job::Argsort{}, 4, {0, 0, 4}}, method, "zipf", 2000);
    }
    for (Method method : {radix(""), Method{Algorithm::radix_cpu}}) {
        method.tuning = "pick_stream=1,pick_room=32,search_from=0";
        sort({i32, 3000, false, job::Top{3}, 4}, method, "few-unique");
        sort({i32, 5000, false, job::Ranks{1}, 0}, method);
        sort({i32, 1100, false, job::Groups{1100}, 4}, method, "two-values");
        sort({.type = f32,
              .count = 600,
              .job = job::Sort{},
              .value_bytes = 12,
              .apart = true,
              .live_bytes = 4,
              .floats = FloatOrder::numpy},
             method);
        sort({.type = u8,
              .count = 300,
              .job = job::Argsort{},
              .value_bytes = 4,
              .segments = {10},
              .local_indices = true,
              .more = {{{CLSORT_F16}}}},
             method);
        sort({.count = 300, .more = {{{CLSORT_U8, true, 12}}}, .records = {13, 3}}, method);
        sort({i32, 1100, false, job::Search{300}, 4}, method);
        sort({i32, 2100, false, job::Starts{50}, 4}, method);
        sort({i32, 1100, false, job::Starts{300}, 4}, method);
        sort({f32, 1100, false, job::Scan{}}, method);
        sort(sum_by_key(1100), method, "zipf");
        method.tuning = "pick_most=0,select_from=0";
        sort({i32, 1500, false, job::Top{3}, 4}, method, "few-unique");
        sort({i32, 800, false, job::Top{100}, 4}, method, "few-unique");
        sort({i32, 300, false, job::Ranks{2}, 0}, method);
    }
    // The simulator runs one group at a time, so only a lone group keeps its meetings.
    for (const std::string groups : {"most_groups=1", "most_groups=3", "most_groups=1,doomed=2"}) {
        const std::string once = groups + ",meetings=2,patience=3,resident_from=2,resident_items=4,resident_bits=5,";
        sort({u16, 120, false, job::Argsort{}, 4}, radix(once + "few_most=0"));
        sort({.count = 120, .records = {8, 0}}, radix(once + "few_most=0"));
        sort({i32, 200, true, job::Sort{}, 4}, radix(once + "few_from=2", 256), "zipf");
        sort({i32, 300, false, job::Groups{300}, 4}, radix(once + "few_most=0"), "few-unique");
        sort({f32, 500, false, job::Scan{}}, radix(once + "few_most=0"));
        sort(sum_by_key(500), radix(once + "few_most=0"), "few-unique");
    }
    sort({i32, 900, false, job::Top{3}, 4},
         radix("meetings=2,patience=3,most_groups=2,top_once_from=2,top_once_room=512"));
    for (const std::string patience : {"patience=3", "patience=0"}) {
        sort({f32, 2100, false, job::Scan{}},
             radix(patience + ",meetings=2,most_groups=1,scan_rows=8,scan_group=8,scan_fan=2"));
    }
    sort({i32, 1100, false, job::Search{300}, 4}, radix("index_from=0,index_top=8"));
    sort({i32, 17000, false, job::Sort{}, 0, {8500}}, radix(""));
    KernelNames missed;
    std::ranges::set_symmetric_difference(launched_, sorting_kernels(), std::inserter(missed, missed.end()));
    EXPECT_EQ(missed, KernelNames{});
}

TEST_F(Simulated, DISABLED_GroupsAsLargeAsTheDeviceAllows) {
    const Method method{Algorithm::radix, {}, "pieces_limit=0"};
    sort({i32, 6500}, method, "zipf");
    sort({f64, 2500, true, job::Sort{}, 8}, method);
    sort({u16, 600, false, job::Argsort{}, 4, {100}}, method);
    sort({i64, 2500}, {Algorithm::bitonic_fused});
}

}  // namespace
}  // namespace clsort::test
