#include <array>
#include <future>
#include <span>

#include "fixture.hpp"

namespace library_test {
namespace {

using clsort::View;
using shim::take_tally;
using shim::Tally;
using Ints = std::vector<int>;
using Indices = std::vector<std::uint32_t>;

TEST(Host, OneLineSortsAnyContiguousRange) {
    Ints keys{3, -1, 2};
    clsort::sort(keys);
    EXPECT_EQ(keys, (Ints{-1, 2, 3}));
    clsort::sort(std::span{keys}.subspan(1), {.descending = true});
    EXPECT_EQ(keys, (Ints{-1, 3, 2}));
    std::array<float, 3> floats{0.5F, -2, 0};
    clsort::sort(floats);
    EXPECT_EQ(floats, (std::array<float, 3>{-2, 0, 0.5F}));
    Ints none;
    clsort::sort(none);
    EXPECT_TRUE(clsort::argsort(none).empty());
}

TEST(Host, EachTypeHasItsNumber) {
    const auto number = [](auto key) { return clsort::Job{std::vector{key}}.request().key_type; };
    EXPECT_EQ(
        (std::vector{number(0), number(0U), number(0.0F), number(0LL), number(0UL), number(0.0), number(std::int16_t{}),
                     number(std::uint16_t{}), number(clsort::Half{}), number(std::int8_t{}), number(std::uint8_t{})}),
        (Indices{CLSORT_I32, CLSORT_U32, CLSORT_F32, CLSORT_I64, CLSORT_U64, CLSORT_F64, CLSORT_I16, CLSORT_U16,
                 CLSORT_F16, CLSORT_I8, CLSORT_U8}));
}

TEST(Host, EveryOperation) {
    const Ints given{5, 3, 9, 3, 1, 7};
    EXPECT_EQ(clsort::argsort<std::uint32_t>(given, {.descending = true}), (Indices{2, 5, 0, 1, 3, 4}));
    EXPECT_EQ(clsort::argsort<std::uint32_t>(given, {.row_length = 3}), (Indices{1, 0, 2, 4, 3, 5}));

    Ints keys = given;
    std::vector<float> values{0, 1, 2, 3, 4, 5};
    const std::vector<std::int64_t> offsets{0, 4, 4, 6};
    clsort::sort(clsort::pairs(keys, values), {.offsets = offsets});
    EXPECT_EQ(keys, (Ints{3, 3, 5, 9, 1, 7}));
    EXPECT_EQ(values, (std::vector<float>{1, 3, 0, 2, 4, 5}));

    Ints best(2);
    Indices where(2);
    clsort::sort(clsort::top(given, best, where));
    EXPECT_EQ(best, (Ints{1, 3}));
    EXPECT_EQ(where, (Indices{4, 1}));
    best.assign(7, -1);
    clsort::sort(clsort::top(given, best), {.descending = true});
    EXPECT_EQ(best, (Ints{9, 7, 5, 3, 3, 1, -1}));
}

TEST(Host, KeysAtAnOddAddress) {
    const Ints keys = random_keys<int>(1000);
    std::vector<char> packed(1 + sizeof(int) * keys.size());
    std::memcpy(&packed[1], keys.data(), packed.size() - 1);
    clsort_request request = clsort::Job{Ints{keys}}.request();
    request.keys.host = &packed[1];
    ASSERT_EQ(clsort_sort_host(nullptr, &request), CLSORT_OK);
    EXPECT_EQ(std::memcmp(&packed[1], sorted(keys).data(), packed.size() - 1), 0);
}

TEST_F(Library, ViewsOfOneBufferAtAnyOffset) {
    const cl::Buffer buffer = upload(Ints{99, 30, 10, 20, 99, 0, 1, 2, 0, 1, 3, 99});
    clsort::Sorter sorter{queue_};
    sorter.enqueue(clsort::pairs(View<int>{buffer, 3, 1}, View<int>{buffer(), 3, 5}),
                   {.descending = true, .offsets = View<int>{buffer, 3, 8}});
    sorter.finish();
    EXPECT_EQ(download<int>(buffer), (Ints{99, 30, 20, 10, 99, 0, 2, 1, 0, 1, 3, 99}));
}

TEST_F(Library, KeysInABufferAndValuesInItsSubBuffer) {
    constexpr std::size_t far = 4096;
    Ints both(far + 4);
    std::ranges::copy(Ints{30, 10, 20}, both.begin());
    std::ranges::copy(Ints{0, 1, 2}, both.begin() + far + 1);
    cl::Buffer whole = upload(both);
    const cl_buffer_region region{far * sizeof(int), 4 * sizeof(int)};
    const cl::Buffer part = whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    clsort::Sorter{queue_}.enqueue(clsort::pairs(View<int>{whole, 3}, View<int>{part, 3, 1}));
    both = download<int>(whole);
    EXPECT_EQ((Ints{both[0], both[1], both[2], both[far], both[far + 1], both[far + 2], both[far + 3]}),
              (Ints{10, 20, 30, 0, 1, 2, 0}));
}

// The keys arrive only after enqueue() has returned, and each later sort reuses the scratch of the one before.
TEST_F(Library, WaitsForTheListAndNotForTheDevice) {
    for (const cl::CommandQueue& queue : {cl::CommandQueue{context_, device_}, loosest_queue()}) {
        clsort::Sorter sorter{queue};
        const Ints keys = random_keys<int>(300000);
        const std::vector buffers{upload(Ints(keys.size())), upload(keys), upload(keys)};
        sorter.reserve(View<int>{buffers[0], keys.size()});
        cl::UserEvent gate{context_};
        const clsort::Event first = sorter.enqueue(View<int>{buffers[0], keys.size()}, {}, gate);
        const clsort::Event empty = sorter.enqueue(View<int>{nullptr, 0}, {}, std::vector<cl::Event>{gate});
        const clsort::Event second = sorter.enqueue(View<int>{buffers[1], keys.size()});
        const clsort::Event third = sorter.enqueue(View<int>{buffers[2], keys.size()}, {}, {empty, gate(), second});
        queue.flush();
        for (const clsort::Event& event : {first, empty, second, third}) {
            EXPECT_GT((cl::Event{event.get(), true}.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>()), CL_COMPLETE);
        }
        queue_.enqueueWriteBuffer(buffers[0], CL_TRUE, 0, keys.size() * sizeof(int), keys.data());
        gate.setStatus(CL_COMPLETE);
        third.wait();
        for (const cl::Buffer& buffer : buffers) {
            EXPECT_EQ(download<int>(buffer), sorted(keys));
        }
    }
}

TEST_F(Library, ASortOutlivesItsSorter) {
    const Ints keys = random_keys<int>(500000);
    const cl::Buffer buffer = upload(keys);
    const clsort::Event done = clsort::Sorter{queue_()}.enqueue(View<int>{buffer, keys.size()});
    done.wait();
    EXPECT_EQ(download<int>(buffer), sorted(keys));
}

TEST(Host, ALimitOnThreadsComesAndGoes) {
    const std::uint32_t usual = clsort::thread_count();
    clsort::limit_threads(1);
    EXPECT_EQ(clsort::thread_count(), 1);
    std::vector<int> keys = random_keys<int>(300000);
    clsort::sort(keys);
    EXPECT_TRUE(keys == sorted(random_keys<int>(keys.size())));
    clsort::limit_threads(0);
    EXPECT_EQ(clsort::thread_count(), usual);
}

TEST_F(Library, ReserveTakesWhatANamedOperationTakes) {
    clsort::Sorter sorter{queue_};
    sorter.use_algorithm("segments-cpu");
    const cl::Buffer keys = upload(Ints{3, 1, 2, 6, 5, 4});
    sorter.reserve(View<int>{keys, 6}, {.row_length = 3});
    sorter.enqueue(View<int>{keys, 6}, {.row_length = 3}).wait();
    EXPECT_EQ(download<int>(keys), (Ints{1, 2, 3, 4, 5, 6}));
    EXPECT_TRUE(refused([&] { sorter.reserve(View<int>{keys, 6}); }, CLSORT_BAD_ARGUMENT, "segments-cpu"));
}

TEST_F(Library, ANamedOperationTakesNoJobInPieces) {
    clsort::Sorter sorter{queue_};
    sorter.use_algorithm("segments-cpu");
    sorter.limit_device_memory(1 << 20);
    std::vector<int> keys = random_keys<int>(600000);
    EXPECT_TRUE(refused([&] { sorter.sort(keys, {.row_length = 100}); }, CLSORT_OUT_OF_MEMORY, "no job in pieces"));
    EXPECT_TRUE(keys == random_keys<int>(keys.size()));
}

TEST_F(Library, AfterReserveNothingIsAllocatedOrCompiled) {
    constexpr std::uint64_t most = 400000;
    const cl::Buffer keys = upload(random_keys<int>(most));
    const cl::Buffer out = upload(Ints(2 * most));
    const cl::Buffer offsets = upload(Indices{0, 0, 0});
    const cl::Buffer zeros = upload(std::vector<double>(most));
    const auto jobs = [&](std::uint64_t count) {
        const View<int> some{keys, count};
        return std::vector<std::pair<clsort::Job, clsort::Options>>{
            {some, {}},
            {clsort::indices(some, View<int>{out, count}), {}},
            {View<int>{keys, count / 100 * 100}, {.row_length = 100}},
            {some, {.offsets = View<int>{offsets, 3}}},
            {clsort::top(some, View<int>{out, 50}, View<int>{out, 50, most}), {}},
            {clsort::top(some, View<int>{out, 20000}), {}},
            {clsort::top(some, View<int>{out, 100}), {.offsets = View<int>{offsets, 3}}},
            {some, {.live_count = View<int>{offsets, 1, 2}}},
            {clsort::at_ranks(some, View<double>{zeros, 2}, View<int>{out, 2}), {}},
            {clsort::groups(some, View<int>{out, count}, View<int>{zeros, count + 1}, View<int>{out, 1, most}), {}},
            {clsort::pairs(some, View<short>{out, count}), {}},
            {clsort::indices(some, View<int>{out, count}).then_by(some), {}}};
    };
    for (std::size_t which = 0; which < jobs(most).size(); ++which) {
        clsort::Sorter sorter{queue_};
        take_tally();
        sorter.reserve(jobs(most)[which].first, jobs(most)[which].second);
        const Tally reserving = take_tally();
        EXPECT_GT(reserving.builds, 0);
        for (std::uint64_t count = most; count > 0; count = count * 6 / 7) {
            queue_.enqueueFillBuffer(offsets, static_cast<int>(count), 2 * sizeof(int), sizeof(int));
            sorter.enqueue(jobs(count)[which].first, jobs(count)[which].second);
        }
        sorter.finish();
        const Tally sorting = take_tally();
        EXPECT_EQ(sorting.builds, 0) << which;
        EXPECT_EQ(sorting.buffers, 0) << which;
    }
}

TEST_F(Library, TheCapOnDeviceMemoryHolds) {
    clsort::Sorter sorter{queue_};
    Ints keys = random_keys<int>(3000000);
    const Ints expected = sorted(keys);
    take_tally();
    const std::size_t others = take_tally().most_bytes;
    sorter.sort(Ints{keys});
    EXPECT_GT(take_tally().most_bytes - others, keys.size() * sizeof(int));

    constexpr std::size_t cap = 3000000;
    sorter.limit_device_memory(cap);
    take_tally();
    Indices order(keys.size());
    sorter.sort(clsort::indices(keys, order));
    EXPECT_EQ(keys[order.back()], expected.back());
    sorter.sort(keys);
    EXPECT_EQ(keys, expected);
    EXPECT_LE(take_tally().most_bytes - others, cap);
}

TEST(Host, ThreadsShareTheSorterOfTheProcess) {
    const auto work = [](unsigned seed) {
        Ints keys = random_keys<int>(140000 + seed, seed);
        clsort::sort(keys);
        return keys == sorted(random_keys<int>(keys.size(), seed));
    };
    std::vector<std::future<bool>> threads(8);
    for (unsigned seed = 0; seed < threads.size(); ++seed) {
        threads[seed] = std::async(std::launch::async, work, seed);
    }
    EXPECT_TRUE(std::ranges::all_of(threads, [](std::future<bool>& thread) { return thread.get(); }));
}

TEST_F(Library, ThreadsWithTheirOwnSortersOrWithOne) {
    clsort::Sorter shared{loosest_queue()};
    const auto work = [&](unsigned seed) {
        clsort::Sorter own{cl::CommandQueue{context_, device_}};
        bool right = true;
        for (unsigned round = 0; round < 24; ++round) {
            clsort::Sorter& sorter = round % 3 == 0 ? own : shared;
            Ints keys = random_keys<int>(1 + (seed * 7919 + round * 30011) % 200000, seed + round);
            const Ints expected = sorted(keys);
            if (round % 4 == 0) {
                sorter.sort(keys);
            } else {
                const cl::Buffer buffer = upload(keys);
                sorter.enqueue(View<int>{buffer, keys.size()}).wait();
                keys = download<int>(buffer);
            }
            right = right && keys == expected;
        }
        return right;
    };
    std::vector<std::future<bool>> threads(4);
    for (unsigned seed = 0; seed < threads.size(); ++seed) {
        threads[seed] = std::async(std::launch::async, work, seed);
    }
    for (auto& thread : threads) {
        EXPECT_TRUE(thread.get());
    }
}

}  // namespace
}  // namespace library_test
