// Threads, and the limits that the system sets.
#include <atomic>

#include "base/parallel.hpp"
#include "helpers/program.hpp"
#include "os/control_groups.hpp"

namespace clsort::test {
namespace {

class ControlGroups : public Program {
protected:
    void put(const std::string& name, const std::string& contents) const {
        std::filesystem::create_directories((folder_ / name).parent_path());
        write(name, contents + "\n");
    }
};

TEST_F(ControlGroups, TheLeastLimitAboveTheProcessHolds) {
    EXPECT_EQ(os::group_memory_limit(folder_), std::nullopt);
    put("proc/self/cgroup", "0::/slurm/job:7/step");
    put("sys/fs/cgroup/slurm/job:7/step/memory.max", "max");
    put("sys/fs/cgroup/slurm/job:7/step/cpu.max", "max 100000");
    EXPECT_EQ(os::group_core_limit(folder_), std::nullopt);
    put("sys/fs/cgroup/slurm/job:7/memory.max", "5000");
    put("sys/fs/cgroup/slurm/memory.max", "9000");
    put("sys/fs/cgroup/slurm/cpu.max", "250000 100000");
    put("sys/fs/cgroup/other/memory.max", "10");
    EXPECT_EQ(os::group_memory_limit(folder_), 5000);
    EXPECT_EQ(os::group_core_limit(folder_), 3);
}

TEST_F(ControlGroups, TheFirstVersionInAContainer) {
    put("proc/self/cgroup", "5:cpuset:/a\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000");
    put("sys/fs/cgroup/cpu/docker/cpu.cfs_quota_us", "-1");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
    EXPECT_EQ(os::group_memory_limit(folder_), 7000);
    EXPECT_EQ(os::group_core_limit(folder_), 1);
}

TEST(Threads, NestedTasksEachRunOnceAndTheFirstErrorComesBack) {
    for (int round = 0; round < 200; ++round) {
        std::atomic<unsigned> sum = 0;
        parallel_tasks(
            5, [&](unsigned outer) { parallel_tasks(3, [&](unsigned inner) { sum += 1U << (3 * outer + inner); }); });
        ASSERT_EQ(sum, 0x7FFF);
        const auto fail = [](unsigned task) { throw Failure{Fault::usage, "task {}", task}; };
        ASSERT_EQ(error_from([&] { parallel_tasks(4, fail); }), "task 0");
    }
}

}  // namespace
}  // namespace clsort::test
