// An operation that is named must be right on all that it takes, however far from where it pays.
#include <map>

#include "helpers/rig.hpp"
#include "selftest/probe.hpp"

namespace clsort::test {
namespace {

/// Those that users can name, but for the teaching sorts, which the contract's tests cover.
std::vector<std::string> tuned_operations() {
    std::vector<std::string> names;
    for (const auto& [name, algorithm] : algorithm_names()) {
        if (algorithm == Algorithm::automatic && name != "auto") {
            names.emplace_back(name);
        }
    }
    return names;
}

std::vector<Request> requests_of(std::uint64_t count) {
    return {{i32, count},
            {.type = u8, .count = count, .apart = true},
            {i32, count, true, job::Argsort{}, 4},
            {.count = count, .value_bytes = 4, .live_bytes = 4},
            {i32, 3 * count, false, job::Sort{}, 0, {count}},
            {i32, count, false, job::Top{1}, 4},
            {i32, count, true, job::Top{std::min<std::uint64_t>(count, 20)}, 4},
            {i32, count, false, job::Top{count}, 4},
            {i32, count, false, job::Ranks{9, true}},
            {i32, count, false, job::Groups{count}, 4},
            {u32, count, false, job::Gather{7}, 16},
            {i32, count, false, job::Search{33}, 4},
            {i32, count, false, job::Starts{1}, 4},
            {i32, count, false, job::Starts{5003}, 4},
            {i32, count, false, job::Reduce{count, CLSORT_F32}, 4},
            {u32, count, false, job::Scan{}}};
}

class NamedOperation : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Each, NamedOperation, testing::ValuesIn(tuned_operations()), [](const auto& about) {
    std::string name = about.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST_P(NamedOperation, RunsAndIsRightOrIsRefusedWithTheReason) {
    Rig rig;
    Method method;
    method.choose(GetParam());
    if (!rig.engine().facts().is_gpu()) {
        // Small groups stand in for those of the GPUs on which groups meet.
        method.local_size = GetParam() == "few" ? 256 : 64;
        method.tuning = "meetings=2,most_groups=2,resident_items=32,resident_bits=5,top_once_room=512";
    }
    unsigned runs = 0;
    for (const std::uint64_t count : {1, 2, 3, 33, 500, 4001, 70001}) {
        for (const Request& request : requests_of(count)) {
            const Probe probe{request, method, &distribution(count % 2 == 0 ? "any-bits" : "zipf"), count};
            try {
                rig.engine().check(request, method);
            } catch (const Refusal& refusal) {
                const std::string why = refusal.what();
                EXPECT_TRUE(why.starts_with(GetParam() + " does not do the job") ||
                            (why.starts_with(GetParam() + " cannot do") && !why.ends_with("takes ")))
                    << why;
                continue;
            }
            EXPECT_EQ(probe.find_fault(rig.sorter()), std::nullopt) << probe.describe();
            const std::string ran = clsort_last_algorithm();
            EXPECT_TRUE(ran.starts_with(GetParam()) || (count == 1 && ran.empty()))
                << ran << " in " << probe.describe();
            ++runs;
        }
    }
    // Groups meet on few GPUs.
    EXPECT_TRUE(runs >= 5 || (rig.engine().facts().is_gpu() && runs == 0));
}

TEST(Frames, JobsThatTakeTurnsArePreparedOnce) {
    Rig rig;
    std::map<std::uint64_t, std::shared_ptr<const PreparedJob>> first;
    for (std::uint64_t call = 0; call < 200; ++call) {
        // Every other job is new, and must not push out those that recur.
        const std::uint64_t count = call % 2 == 0 ? 100 + call % 10 : 1000 + call;
        const auto job = rig.engine().prepare({i32, count}, {});
        EXPECT_EQ(first.emplace(count, job).first->second, job);
    }
}

}  // namespace
}  // namespace clsort::test
