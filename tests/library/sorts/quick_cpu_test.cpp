// The rarely taken parts of a CPU's quicksort, reached by changing its tuning.
#include "helpers/rig.hpp"
#include "jobs/job.hpp"

namespace clsort::test {
namespace {

TEST(CpuQuicksort, EverySizeOfLeafAndOfSplit) {
    Rig rig;
    for (const char* tuning : {"quick=2,width=8", "quick=2,width=16", "quick=2,builtins=0"}) {
        for (std::uint64_t count = 2; count < 4300; count += count < 600 || count > 4090 ? 1 : 97) {
            EXPECT_TRUE(rig.sorts({f32, count, count % 2 == 0}, {Algorithm::radix_cpu, {}, tuning}, "any-bits"));
        }
    }
}

TEST(CpuQuicksort, EveryDistributionInBlocksAndWithoutPatience) {
    Rig rig;
    for (const char* tuning : {"quick=2,quick_alone=0,quick_bucket=16", "quick=2,quick_patience=0"}) {
        for (const Distribution& keys : distributions) {
            for (const std::uint64_t count : {5U, 4097U, 70001U}) {
                EXPECT_TRUE(rig.sorts({i32, count}, {Algorithm::radix_cpu, {}, tuning}, keys.name));
            }
        }
    }
}

TEST(CpuQuicksort, TheLeastAndGreatestKeysFillSeveralBuckets) {
    Rig rig;
    const Request request{u32, 100000};
    HostData input = generate(request, distribution("uniform"), 1);
    for (std::uint64_t i = 0; i < request.count; ++i) {
        input.keys.set(i, i % 5 == 0 ? input.keys[i] : i % 5 - 3);
    }
    EXPECT_TRUE(rig.sorts(request, {Algorithm::radix_cpu, {}, "quick=2"}, input));
}

}  // namespace
}  // namespace clsort::test
