// Each OpenCL call behind reserve(), enqueue() and finish() fails in turn, on a queue that needs events.
#include "fixture.hpp"

namespace library_test {
namespace {

TEST_F(Library, EachFailedCallIsNamedAndTheSorterGoesOn) {
    const cl::CommandQueue queue = loosest_queue();
    clsort::Sorter sorter{queue};
    const std::vector<int> keys = random_keys<int>(70000);
    const cl::Buffer buffer = upload(keys);
    const auto work = [&] {
        const clsort::View<int> view{buffer, keys.size()};
        sorter.reserve(view);
        sorter.enqueue(view, {.descending = true}, sorter.enqueue(view)).wait();
        sorter.finish();
    };
    work();
    const std::size_t objects = shim::live_objects();
    std::size_t skip = 0;
    for (; !HasFailure(); ++skip) {
        shim::arm({skip});
        const testing::AssertionResult result = refused(work, CLSORT_DEVICE_FAILURE, "");
        const std::string failed = shim::disarm();
        if (failed.empty()) {
            break;
        }
        EXPECT_TRUE(result) << failed;
        EXPECT_EQ(clsort_last_error(), failed + " failed with CL_OUT_OF_RESOURCES (-5)");
        sorter.finish();
        queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, keys.size() * sizeof(int), keys.data());
        queue_.finish();
        sorter.enqueue(clsort::View<int>{buffer, keys.size()}).wait();
        sorter.finish();
        static const std::vector<int> expected = sorted(keys);
        EXPECT_EQ(download<int>(buffer), expected) << failed;
        EXPECT_EQ(shim::live_objects(), objects) << failed;
    }
    EXPECT_GT(skip, 100);
}

TEST_F(Library, ADriverOutOfMemoryHasItsOwnStatus) {
    clsort::Sorter sorter{queue_};
    sorter.sort(random_keys<int>(99));
    shim::arm({0, false, "clEnqueueNDRangeKernel", CL_MEM_OBJECT_ALLOCATION_FAILURE});
    EXPECT_TRUE(refused([&] { sorter.sort(random_keys<int>(99)); }, CLSORT_OUT_OF_MEMORY, "clEnqueueNDRangeKernel"));
    shim::disarm();
}

TEST_F(Library, TheCheckOfResultsFindsADriverThatTurnsBad) {
    clsort::Sorter sorter{queue_};
    sorter.check_results();
    std::vector<int> keys = random_keys<int>(100000);
    sorter.sort(std::vector{keys});
    const clsort::PathTaken first = clsort::last_path();
    EXPECT_EQ(first.name.find("radix"), 0);
    EXPECT_EQ(first.reason, "");
    const std::string ran = clsort::last_algorithm();
    shim::lie("drop:finish:0");
    EXPECT_TRUE(refused([&] { sorter.sort(keys); }, CLSORT_WRONG_RESULT, ran + " gave a wrong result"));
    EXPECT_TRUE(keys == random_keys<int>(keys.size()));
    shim::lie("");
    sorter.sort(keys);
    EXPECT_TRUE(keys == sorted(random_keys<int>(keys.size())));
    EXPECT_NE(clsort::last_algorithm(), ran);
    EXPECT_EQ(clsort::last_path().reason.find(ran + " failed: in a sort of 100000 keys"), 0);
}

TEST_F(Library, AWrongResultClosesEveryOperationOfItsJob) {
    clsort::Sorter sorter{queue_};
    sorter.check_results();
    const std::vector<int> keys = random_keys<int>(100000);
    std::vector<int> least(90000);
    sorter.sort(clsort::top(keys, least), {.descending = true});
    const std::string ran = clsort::last_algorithm();
    ASSERT_EQ(ran.find("top-by-sort + "), 0);
    shim::lie("drop:finish:0");
    EXPECT_TRUE(refused([&] { sorter.sort(clsort::top(keys, least)); }, CLSORT_WRONG_RESULT, ran));
    shim::lie("");
    sorter.sort(clsort::top(keys, least));
    EXPECT_TRUE(std::equal(least.begin(), least.end(), sorted(keys).begin()));
    EXPECT_EQ(clsort::last_path().reason.find("top-by-sort failed: "), 0);
}

TEST(Host, TheSharedSorterChecksResultsToo) {
    clsort::check_results();
    // An algorithm sends its jobs to the device.
    ASSERT_EQ(clsort_set_text_option(nullptr, CLSORT_OPTION_ALGORITHM, "radix-cpu"), CLSORT_OK);
    const std::vector<int> keys = random_keys<int>(140000);
    clsort::sort(std::vector{keys});
    shim::lie("drop:finish:0");
    EXPECT_TRUE(refused([&] { clsort::sort(std::vector{keys}); }, CLSORT_WRONG_RESULT, "out of order"));
    shim::lie("");
    clsort::check_results(false);
    clsort_set_text_option(nullptr, CLSORT_OPTION_ALGORITHM, "auto");
}

}  // namespace
}  // namespace library_test
