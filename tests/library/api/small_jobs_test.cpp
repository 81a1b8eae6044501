// Jobs in host memory run on the host, unless the caller has named something.
#include <cmath>
#include <cstring>

#include "fixture.hpp"
#include "shim/shim.hpp"

namespace library_test {
namespace {

using SmallJobs = Library;

template <class Sort>
std::string path_of(std::size_t count, Sort sort) {
    std::vector<int> keys = random_keys<int>(count);
    const std::vector<int> expected = sorted(keys);
    sort(keys);
    EXPECT_EQ(keys, expected);
    return clsort::last_path().name;
}

TEST(NoDriver, SmallJobsMakeNoCallOfOpenCL) {
    shim::arm({0, true});
    for (const std::size_t count : {0, 1, 2, 3, 17, 1000, 1 << 17}) {
        EXPECT_EQ(path_of(count, [](auto& keys) { clsort::sort(keys); }), "host");
    }
    clsort::check_results();
    const std::vector<float> keys{2, -0.0F, NAN, 0, 2};
    EXPECT_EQ(clsort::argsort<int>(keys, {.descending = true}), (std::vector{2, 0, 4, 3, 1}));
    EXPECT_EQ(clsort::argsort<int>(keys, {.descending = true, .numpy_order = true}), (std::vector{0, 4, 1, 3, 2}));
    clsort::check_results(false);
    EXPECT_EQ(clsort::last_path().reason, "");
    EXPECT_EQ(shim::disarm(), "");
}

TEST(NoDriver, NorDoLargeOnesOrASorterThatNamesNoDevice) {
    shim::arm({0, true});
    for (int round = 0; round < 20; ++round) {
        EXPECT_EQ(path_of(1 << 20, [](auto& keys) { clsort::sort(keys); }), "host");
        EXPECT_EQ(clsort::last_path().reason, "");
    }
    for (const char* algorithm : {"auto", "host"}) {
        clsort::Sorter sorter;
        sorter.use_algorithm(algorithm);
        EXPECT_EQ(path_of(1 << 20, [&](auto& keys) { sorter.sort(keys); }), "host");
        sorter.limit_device_memory(1 << 30);
        EXPECT_EQ(path_of(1 << 20, [&](auto& keys) { sorter.sort(keys); }), "host");
        sorter.finish();
        sorter.release_memory();
    }
    EXPECT_EQ(shim::disarm(), "");
}

TEST(NoDriver, TwoKeysOfEachKindAndKeysAtOddAddresses) {
    std::vector<float> floats{0.0F, -0.0F};
    clsort::sort(floats);
    EXPECT_TRUE(std::signbit(floats[0]) && !std::signbit(floats[1]));
    std::vector<std::int64_t> longs{-1, 1};
    clsort::sort(longs, {.descending = true});
    EXPECT_EQ(longs, (std::vector<std::int64_t>{1, -1}));

    std::vector<int> keys = random_keys<int>(300);
    std::vector<char> packed(1 + keys.size() * sizeof(int));
    std::memcpy(&packed[1], keys.data(), packed.size() - 1);
    clsort_request request = clsort::Job{keys}.request();
    request.keys.host = &packed[1];
    ASSERT_EQ(clsort_sort_host(nullptr, &request), CLSORT_OK);
    EXPECT_EQ(std::memcmp(&packed[1], sorted(keys).data(), packed.size() - 1), 0);
}

TEST(NoDriver, NoFieldOfASmallRequestGoesUnread) {
    std::vector<int> keys{3, 2, 1};
    for (const auto field : {&clsort_request::top, &clsort_request::segment_count, &clsort_request::more_key_count}) {
        clsort_request request = clsort::Job{keys}.request();
        request.*field = 1;
        EXPECT_EQ(clsort_sort_host(nullptr, &request), CLSORT_BAD_ARGUMENT);
    }
    clsort_request request = clsort::Job{keys}.request();
    request.keys.offset = 1;
    request.count = 2;
    EXPECT_EQ(clsort_sort_host(nullptr, &request), CLSORT_OK);
    EXPECT_EQ(keys, (std::vector{3, 1, 2}));
}

TEST_F(SmallJobs, GoToTheDeviceIfItOrAnAlgorithmWasNamed) {
    const auto on_host = [](clsort::Sorter& sorter, std::size_t count = 100) {
        return path_of(count, [&](auto& keys) { sorter.sort(keys); }) == "host";
    };
    clsort::Sorter open;
    EXPECT_TRUE(on_host(open));
    EXPECT_TRUE(on_host(open, (1 << 17) + 1));
    open.use_algorithm("bitonic");
    EXPECT_FALSE(on_host(open));
    open.use_algorithm("auto");
    EXPECT_TRUE(on_host(open));
    EXPECT_NE(open.queue(), nullptr);
    EXPECT_FALSE(on_host(open));

    clsort::Sorter by_name{clsort::Device{.type = "all"}};
    EXPECT_FALSE(on_host(by_name));
    clsort::Sorter by_queue{queue_};
    EXPECT_FALSE(on_host(by_queue));
    by_queue.use_algorithm("host");
    EXPECT_TRUE(on_host(by_queue, 1 << 18));
}

}  // namespace
}  // namespace library_test
