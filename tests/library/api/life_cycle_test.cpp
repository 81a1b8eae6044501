// Threads, forks, exits and events that fail.
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <latch>
#include <thread>

#include "fixture.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): exit() is what these test.
namespace library_test {
namespace {

using namespace std::chrono_literals;

/// Enough keys for several threads.
constexpr std::size_t many = 140000;

const clsort::Device any_device{.type = "all"};

bool sorts_on(clsort::Sorter& sorter, std::size_t count = many) {
    std::vector<int> keys = random_keys<int>(count);
    sorter.sort(keys);
    return keys == sorted(random_keys<int>(count));
}

/// Runs `work` in new processes that have not used OpenCL. It must return true, and they must then exit cleanly.
void expect_in_new_processes(int times, const std::function<bool()>& work) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    for (int time = 0; time < times; ++time) {
        EXPECT_EXIT(std::exit(work() ? 0 : 1), testing::ExitedWithCode(0), "");
    }
}

/// Whether `work` returns true in the child of a fork, and soon.
bool holds_in_child(const std::function<bool()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(work() ? 0 : 1);
    }
    int status = 1;
    return waitpid(child, &status, 0) == child && status == 0;
}

TEST(LifeCycle, SeveralMakeTheFirstSorterAtOnce) {
    expect_in_new_processes(5, [] {
        std::latch start{3};
        const auto work = [&] {
            start.arrive_and_wait();
            clsort::Sorter sorter{any_device};
            return sorts_on(sorter);
        };
        auto second = std::async(std::launch::async, work);
        auto third = std::async(std::launch::async, work);
        return work() && second.get() && third.get();
    });
}

TEST(LifeCycle, AForkBeforeTheFirstSortIsHarmless) {
    expect_in_new_processes(1, [] {
        return holds_in_child([] {
            clsort::Sorter sorter{any_device};
            return sorts_on(sorter);
        });
    });
}

TEST(LifeCycle, AfterItTheChildSortsOnTheHostOrSaysWhyNot) {
    expect_in_new_processes(1, [] {
        auto sorter = std::make_unique<clsort::Sorter>(any_device);
        const auto child = [&] {
            const bool refuses = refused([&] { sorts_on(*sorter); }, CLSORT_DEVICE_FAILURE, "fork");
            clsort::Sorter unnamed;
            const bool sorts = sorts_on(unnamed) && clsort::last_path().name == "host";
            sorter.reset();
            return refuses && sorts;
        };
        return sorts_on(*sorter) && holds_in_child(child) && sorts_on(*sorter);
    });
}

TEST(LifeCycle, AForkAfterTheCallersOwnOpenClIsNamed) {
    expect_in_new_processes(1, [] {
        const cl::Context context{choose_device()};
        return holds_in_child([] {
            try {
                clsort::Sorter sorter{any_device};
                return sorts_on(sorter);
            } catch (const clsort::Error& error) {
                return std::string{error.what()}.find("fork") != std::string::npos;
            }
        });
    });
}

TEST(LifeCycle, AProcessMayExitWhileItSorts) {
    for (const auto delay : {10ms, 30ms, 50ms, 70ms, 100ms, 150ms}) {
        expect_in_new_processes(1, [delay] {
            std::thread{[] {
                while (true) {
                    clsort::Sorter sorter{any_device};
                    sorts_on(sorter);
                }
            }}.detach();
            std::this_thread::sleep_for(delay);
            return true;
        });
    }
}

class Events : public Library {
protected:
    [[nodiscard]] clsort::View<int> view(std::size_t which) const { return {buffers_[which], keys_.size()}; }
    [[nodiscard]] bool is_sorted(std::size_t which) { return download<int>(buffers_[which]) == sorted(keys_); }
    void refill() { buffers_ = {upload(keys_), upload(keys_), upload(keys_), upload(keys_)}; }

    std::vector<int> keys_ = random_keys<int>(200000);
    std::vector<cl::Buffer> buffers_;
};

// The first sort is pending when the second's event fails. The third is enqueued before that, and the fourth after.
TEST_F(Events, AFailedEventFailsItsOwnSortAndNoOther) {
    for (const cl::CommandQueue& queue : {cl::CommandQueue{context_, device_}, loosest_queue()}) {
        refill();
        clsort::Sorter sorter{queue};
        cl::UserEvent late{context_};
        cl::UserEvent doomed{context_};
        const clsort::Event first = sorter.enqueue(view(0), {}, late);
        const clsort::Event second = sorter.enqueue(view(1), {}, doomed);
        const clsort::Event third = sorter.enqueue(view(2));
        doomed.setStatus(CL_OUT_OF_RESOURCES);
        const clsort::Event fourth = sorter.enqueue(view(3));
        late.setStatus(CL_COMPLETE);
        EXPECT_TRUE(refused([&] { second.wait(); }, CLSORT_DEVICE_FAILURE, "failed"));
        for (const clsort::Event& event : {first, third, fourth}) {
            event.wait();
        }
        EXPECT_TRUE(refused([&] { sorter.finish(); }, CLSORT_DEVICE_FAILURE, "an event of its wait list"));
        sorter.finish();
        EXPECT_TRUE(is_sorted(0) && is_sorted(2) && is_sorted(3));
        EXPECT_TRUE(download<int>(buffers_[1]) == keys_);
        EXPECT_TRUE(
            refused([&] { sorter.enqueue(view(1), {}, doomed); }, CLSORT_DEVICE_FAILURE, "event 0 of the wait"));
    }
}

TEST_F(Events, AGatedSortKeepsItsPlaceInTheQueueAndOutlivesItsSorter) {
    buffers_ = {upload(std::vector<int>(keys_.size()))};
    cl::UserEvent before{context_};
    cl::UserEvent gate{context_};
    const std::vector<cl::Event> waits{before};
    queue_.enqueueWriteBuffer(buffers_[0], CL_FALSE, 0, keys_.size() * sizeof(int), keys_.data(), &waits);
    clsort::Sorter{queue_}.enqueue(view(0), {}, gate);
    gate.setStatus(CL_COMPLETE);
    std::this_thread::sleep_for(20ms);
    before.setStatus(CL_COMPLETE);
    EXPECT_TRUE(is_sorted(0));
}

TEST_F(Events, EnqueueDoesNotWaitForTheQueueOrAnotherThreadsHostSort) {
    refill();
    clsort::Sorter sorter{queue_};
    cl::UserEvent gate{context_};
    const std::vector<cl::Event> waits{gate};
    cl::Event held;
    queue_.enqueueMarkerWithWaitList(&waits, &held);
    auto host = std::async(std::launch::async, [&] { return sorts_on(sorter, keys_.size()); });
    EXPECT_EQ(host.wait_for(500ms), std::future_status::timeout);
    auto enqueuing = std::async(std::launch::async, [&] { sorter.enqueue(view(0)); });
    EXPECT_EQ(enqueuing.wait_for(100s), std::future_status::ready);
    gate.setStatus(CL_COMPLETE);
    enqueuing.get();
    EXPECT_TRUE(host.get());
    EXPECT_TRUE(is_sorted(0));
}

}  // namespace
}  // namespace library_test
// NOLINTEND(concurrency-mt-unsafe)
