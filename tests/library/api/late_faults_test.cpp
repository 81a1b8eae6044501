// Faults that show only after enqueue() has returned. tests/drivers.sh runs these on other drivers too.
#include <sys/mman.h>

#include <chrono>
#include <span>
#include <thread>

#include "fixture.hpp"

namespace library_test {
namespace {

using clsort::View;

class LateFaults : public Library {
protected:
    using Ints = std::vector<int>;

    /// One of each fault. All leave the keys, and write to the results.
    std::vector<std::pair<std::string, std::function<clsort::Event()>>> bad_jobs() {
        const auto order = clsort::indices(all_, results_);
        return {{"(argsort, with a count of 4) was skipped, because its live count",
                 [=, this] { return sorter_.enqueue(order, too_many_); }},
                {"its offsets fall",
                 [=, this] {
                     return sorter_.enqueue(order, {.offsets = View<int>{numbers_, 3, 2}});
                 }},
                {"an index is out of range",
                 [this] {
                     return sorter_.enqueue(clsort::gather(View<int>{numbers_, 4, 5}, all_, results_));
                 }},
                {"a rank or a quantile", [this] {
                     return sorter_.enqueue(clsort::at_ranks(all_, View<std::int64_t>{numbers_, 4, 3}, results_));
                 }}};
    }

    void spoil_results() {
        queue_.enqueueWriteBuffer(results_buffer_, CL_TRUE, 0, 4 * sizeof(int), Ints(4, 77).data());
    }

    void expect_all_to_work() {
        sorter_.enqueue(clsort::indices(all_, results_)).wait();
        EXPECT_EQ(download<int>(results_buffer_), (Ints{3, 2, 1, 0}));
        sorter_.finish();
    }

    clsort::Sorter sorter_{queue_};
    cl::Buffer keys_ = upload(Ints{8, 7, 6, 5});
    cl::Buffer results_buffer_ = upload(Ints(4, 77));
    cl::Buffer numbers_ = upload(Ints{3, 5, 0, 3, 2, 4, -1, 9, 4, -1, 4, 0, 9, 9});
    View<int> all_{keys_, 4};
    View<int> results_{results_buffer_, 4};
    clsort::Options three_alive_{.live_count = View<int>{numbers_, 1}};
    clsort::Options too_many_{.live_count = View<int>{numbers_, 1, 1}};
};

TEST_F(LateFaults, TheEventCompletesAndBothItsWaitAndFinishReport) {
    for (const auto& [words, enqueue] : bad_jobs()) {
        spoil_results();
        const clsort::Event event = enqueue();
        const std::vector<cl::Event> raw{cl::Event{event.get(), true}};
        Ints results(4, 1);
        EXPECT_EQ(queue_.enqueueReadBuffer(results_buffer_, CL_TRUE, 0, 4 * sizeof(int), results.data(), &raw),
                  CL_SUCCESS);
        EXPECT_EQ(results, Ints(4)) << words;
        EXPECT_EQ(raw.front().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
        EXPECT_EQ(download<int>(keys_), (Ints{8, 7, 6, 5}));
        EXPECT_TRUE(refused([&] { event.wait(); }, CLSORT_BAD_OFFSETS, words));
        sorter_.enqueue(all_, {.row_length = 1}, event).wait();
        EXPECT_TRUE(refused([&] { sorter_.finish(); }, CLSORT_BAD_OFFSETS, words));
        expect_all_to_work();
        EXPECT_TRUE(refused([&] { event.wait(); }, CLSORT_BAD_OFFSETS, words));
    }
}

TEST_F(LateFaults, OtherwiseTheNextCallReportsOnceAndDoesNothing) {
    Ints host{2, 1};
    const std::array<std::function<void()>, 3> calls{[&] { sorter_.enqueue(all_); }, [&] { sorter_.sort(host); },
                                                     [&] { sorter_.reserve(all_); }};
    std::size_t turn = 0;
    for (const auto& [words, enqueue] : bad_jobs()) {
        enqueue();
        download<int>(results_buffer_);
        EXPECT_TRUE(refused(calls[turn++ % calls.size()], CLSORT_BAD_OFFSETS, words));
        EXPECT_NE(std::string{clsort_last_error()}.find("an earlier one"), std::string::npos);
        EXPECT_EQ(host, (Ints{2, 1}));
        expect_all_to_work();
    }
}

TEST_F(LateFaults, EachOfManyQueuedJobsHasItsOwnOutcome) {
    cl::UserEvent gate{context_};
    const std::vector<cl::Event> waits{gate};
    cl::Event held;
    queue_.enqueueMarkerWithWaitList(&waits, &held);
    std::vector<clsort::Event> events;
    events.reserve(600);
    for (int i = 0; i < 600; ++i) {
        events.push_back(sorter_.enqueue(all_, i % 100 == 7 ? too_many_ : three_alive_));
    }
    gate.setStatus(CL_COMPLETE);
    for (int i = 599; i >= 0; --i) {
        EXPECT_EQ(clsort_wait_event(events[i].get()), i % 100 == 7 ? CLSORT_BAD_OFFSETS : CLSORT_OK) << i;
    }
    EXPECT_TRUE(refused([&] { sorter_.finish(); }, CLSORT_BAD_OFFSETS, "skipped"));
    EXPECT_EQ(download<int>(keys_), (Ints{6, 7, 8, 5}));
}

TEST_F(LateFaults, AJobThatWaitedForOneReportsItToo) {
    cl::UserEvent gate{context_};
    const clsort::Event skipped = sorter_.enqueue(all_, too_many_, gate);
    const clsort::Event dependent = sorter_.enqueue(View<int>{keys_, 1}, {}, skipped);
    const clsort::Event unrelated = sorter_.enqueue(all_, three_alive_);
    gate.setStatus(CL_COMPLETE);
    unrelated.wait();
    EXPECT_TRUE(refused([&] { dependent.wait(); }, CLSORT_BAD_OFFSETS, "one that it waited for"));
    EXPECT_EQ(download<int>(keys_), (Ints{6, 7, 8, 5}));
}

TEST_F(LateFaults, AFailedUserEventHarmsNoCommandOfTheCallers) {
    for (int round = 0; round < 50; ++round) {
        spoil_results();
        cl::UserEvent doomed{context_};
        const clsort::Event event = sorter_.enqueue(clsort::indices(all_, results_), three_alive_, doomed);
        const std::vector<cl::Event> raw{cl::Event{event.get(), true}};
        Ints results(4, 1);
        cl::Event read;
        queue_.enqueueReadBuffer(results_buffer_, CL_FALSE, 0, 4 * sizeof(int), results.data(), &raw, &read);
        doomed.setStatus(-1);
        ASSERT_TRUE(refused([&] { event.wait(); }, CLSORT_DEVICE_FAILURE, "an event of its wait list"));
        EXPECT_EQ(read.wait(), CL_SUCCESS);
        EXPECT_EQ(results, Ints(4));
        EXPECT_TRUE(refused([&] { sorter_.finish(); }, CLSORT_DEVICE_FAILURE, "did not run"));
        expect_all_to_work();
    }
}

TEST_F(LateFaults, AnEventReportsAfterItsSorterIsGoneAndThenLeavesNothing) {
    const std::size_t before = shim::live_objects();
    {
        const clsort::Event event = clsort::Sorter{queue_}.enqueue(all_, too_many_);
        EXPECT_TRUE(refused([&] { event.wait(); }, CLSORT_BAD_OFFSETS, "skipped"));
        // A driver may hold the queue's latest event, and its threads an earlier one for a moment.
        download<int>(keys_);
        const cl::Event raw{event.get(), true};
        constexpr cl_uint holders = 3;  // These two, and the library.
        for (int tries = 0; tries < 5000 && raw.getInfo<CL_EVENT_REFERENCE_COUNT>() > holders; ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
    }
    EXPECT_EQ(shim::live_objects(), before);
}

// As an unsigned number it would lie within the keys. They are never touched, so they take no memory.
TEST_F(LateFaults, ANegativeCountIsBadAmongBillionsOfKeys) {
    constexpr std::uint64_t count = (1ULL << 32) + 8;
    void* const pages =
        mmap(nullptr, count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ASSERT_NE(pages, MAP_FAILED);
    const std::span keys{static_cast<std::uint8_t*>(pages), count};
    const int minus_one = -1;
    EXPECT_TRUE(refused([&] { clsort::sort(keys, {.live_count = &minus_one}); }, CLSORT_BAD_OFFSETS, "count -1 is"));
    const Ints offsets{0, -1};
    EXPECT_TRUE(refused([&] { clsort::sort(keys, {.offsets = offsets}); }, CLSORT_BAD_OFFSETS, "index 1 is -1"));

    constexpr std::uint64_t half = 1ULL << 31;
    if (device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() >= half) {
        const cl::Buffer large{context_, CL_MEM_USE_HOST_PTR, half, pages};
        const cl::Buffer least = upload(Ints{std::numeric_limits<int>::min()});
        const auto starts = clsort::dense_starts(View<std::uint8_t>{large, half}, View<unsigned>{results_buffer_, 4});
        EXPECT_TRUE(refused(
            [&] {
                sorter_.enqueue(starts, {.live_count = View<int>{least, 1}}).wait();
            },
            CLSORT_BAD_OFFSETS, "live count"));
    }
    munmap(pages, count);
}

}  // namespace
}  // namespace library_test
