// clsort tune: its search, where it keeps what it finds, and the command.
#include "engine/tuned_rows.hpp"
#include "helpers/program.hpp"
#include "helpers/rig.hpp"
#include "os/system.hpp"
#include "sorts/sample/plan.hpp"
#include "tune/search.hpp"

namespace clsort::test {
namespace {

using Tune = Program;

/// Searches with made-up times, and `seconds` to do it in.
std::optional<Found> search_by(const std::function<std::optional<double>(const std::string&)>& time,
                               int seconds = 600) {
    const Tryer tryer{[](const std::string& settings) { return settings; }, [](const auto& /*batch*/) {}, time, 3};
    return search_shapes(tryer, std::chrono::steady_clock::now() + std::chrono::seconds{seconds});
}

TEST_F(Tune, TheSearchJoinsTheBestOfEachPartAndPassesOverFailures) {
    const auto time = [](const std::string& settings) -> std::optional<double> {
        const auto has = [&](const char* part) { return settings.find(part) != std::string::npos ? 1 : 0; };
        if (has("carve_group=256") == 1) {
            return std::nullopt;
        }
        return 10 - 2 * has("carve_group=1024") - has("finish_group=64");
    };
    const Found found = search_by(time).value_or(Found{});
    EXPECT_EQ(found.settings, "carve_group=1024,carve_items=8,carve_stash=0,finish_group=64");
    EXPECT_EQ(found.ms, 7);
    EXPECT_EQ(search_by(time, 0).value_or(Found{}).tried, 1);
    EXPECT_FALSE(search_by([](const std::string& /*settings*/) { return std::nullopt; }));
}

TEST_F(Tune, ALuckyTimeIsNotKept) {
    unsigned calls = 0;
    const Found found =
        search_by([&](const std::string& /*settings*/) { return ++calls == 3 ? 5.0 : 10.0; }).value_or(Found{"none"});
    EXPECT_EQ(found.settings, "");
}

TEST_F(Tune, RowsAreFoundForTheirOwnDeviceAndDriverUnlessDamaged) {
    const std::string usual = os::environment("XDG_CACHE_HOME");
    // The driver finds its own cache first.
    DeviceFacts plain = Rig{}.engine().facts();
    os::set_environment("XDG_CACHE_HOME", (folder_ / "cache").string());
    os::set_environment("CLSORT_NO_CACHE", "");
    DeviceFacts tuned = plain;
    tuned.tuned_rows[2] = "finish_group=64";
    EXPECT_TRUE(keep_tuned_rows(tuned));

    const auto group = [](const std::string& settings, unsigned value_bytes = 4) {
        const Request request{u32, 1 << 22, false, job::Sort{}, value_bytes};
        Rig gpu{[](DeviceFacts& facts) { facts.kind = DeviceKind::integrated_gpu; }};
        return plan_sample(pose_problem(gpu.engine().facts(), request, {}, settings)).finish_group;
    };
    EXPECT_EQ(group(""), 64);
    EXPECT_GT(group("", 0), 64);
    EXPECT_GT(group("untuned"), 64);
    plain.driver += ".1";
    EXPECT_EQ(with_tuned_rows(plain).tuned_rows[2], "");

    EXPECT_EQ(output("sed -i s/finish_group=64/finish_group=32/ cache/clsort/*"), "");
    EXPECT_GT(group(""), 64);
    tuned.tuned_rows[0] = "no_such_setting=1";
    EXPECT_TRUE(keep_tuned_rows(tuned));
    EXPECT_GT(group(""), 64);
    os::set_environment("CLSORT_NO_CACHE", "1");
    os::set_environment("XDG_CACHE_HOME", usual);
}

TEST_F(Tune, RefusesWhatItCannotTune) {
    EXPECT_TRUE(fails("clsort tune -t cpu", 2, "is no GPU"));
    EXPECT_TRUE(fails("clsort tune --only keys8", 2, "keys32"));
    EXPECT_TRUE(fails("clsort tune --from fast", 2, "portable"));
    EXPECT_TRUE(fails("CLSORT_NO_CACHE=1 clsort tune --forget", 1, "CLSORT_NO_CACHE"));
}

}  // namespace
}  // namespace clsort::test
