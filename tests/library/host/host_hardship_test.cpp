// Jobs on the host without memory or threads, on a small stack, on inputs that change, and in a program with modes and
// signals of its own.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <thread>

#include "devices/check.hpp"
#include "helpers/rig.hpp"
#include "host/kept_scratch.hpp"
#include "jobs/job.hpp"
#include "os/float_mode.hpp"
#include "selftest/probe.hpp"
#include "shim/resources.hpp"

namespace clsort::test {
namespace {

/// Enough for several threads, and for buckets that are cut again.
constexpr std::uint64_t hardship_count = 150000;

/// Each way of the host's to do each job.
std::vector<Probe> host_probes(std::string_view keys) {
    constexpr auto numpy = FloatOrder::numpy;
    std::vector<Request> requests{
        {i64},
        {u8},
        {f16},
        {.type = f32, .descending = true, .floats = numpy},
        {.type = i64, .value_bytes = 8},
        {.type = f64, .value_bytes = 4, .floats = numpy},
        {.type = f32, .value_bytes = 24, .floats = numpy},
        {.type = u64, .value_bytes = 4, .more = {{{CLSORT_F64}, {CLSORT_I16}}}},
        {.type = i64, .job = job::Argsort{}, .value_bytes = 8, .apart = true},
        {.type = i64, .job = job::Argsort{}, .value_bytes = 4, .more = {{{CLSORT_F64}}}},
        {.type = f64, .value_bytes = 8, .segments = {hardship_count / 5}},
        {.type = u32, .value_bytes = 4, .segments = {0, 0, 4}, .live_bytes = 4},
        {.type = i32, .count = 3000, .value_bytes = 12, .segments = {1000}, .more = {{{CLSORT_U8}}}},
        {.type = u32, .records = {8, 4}},
        {.type = u64, .more = {{{CLSORT_F64, false, 9}}}, .records = {21, 1}},
        {.type = u64, .job = job::Argsort{}, .value_bytes = 4, .more = {{{CLSORT_U8, true, 8}}}, .records = {12, 0}},
    };
    for (const JobKind* job : jobs()) {
        requests.insert(requests.end(), job->examples.begin(), job->examples.begin() + (job->examples.empty() ? 0 : 1));
    }
    std::vector<Probe> probes;
    for (Request& request : requests) {
        request.count = request.count > 0 ? request.count : hardship_count;
        probes.push_back({request, {Algorithm::host}, &distribution(keys), 1, hardship_count});
    }
    // Keys that are merged or counted.
    for (const char* others : {"nearly-sorted", "organ-pipe", "experts"}) {
        for (const Request& request : {Request{.type = u64, .count = 20000, .value_bytes = 4},
                                       Request{.type = u32, .count = 20000, .job = job::Argsort{}, .value_bytes = 8}}) {
            probes.push_back({request, {Algorithm::host}, &distribution(others), 1, request.count});
        }
    }
    return probes;
}

/// A probe with its input, on a sorter that has no device.
class HostCase {
public:
    explicit HostCase(const Probe& probe) : request{probe.request}, input{probe.make_input(request)} {}

    void run(HostData& data) { call_sort_host(sorter_, request, pointers_to(data)); }

    Request request;
    HostData input;

private:
    clsort_sorter sorter_{DeviceSlot::Opener{}};
};

/// The child of a fork has to start its threads anew. Returns its exit status, or -1.
int status_in_child(const std::function<int()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(work());
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

enum Attempt : std::uint8_t { unharmed, refused, not_reached, damaged };

/// After a refusal the job is done again. Its result is then right only if every key had kept its value, and equal keys
/// their order.
Attempt attempt_starved(HostCase& job, const Checker& checker, std::size_t skip, bool lasting) {
    bool failed = false;
    shim::starve(skip, lasting);
    try {
        job.run(job.input);
    } catch (const TooLittleMemory&) {
        failed = true;
    } catch (const std::bad_alloc&) {
        failed = true;
    }
    const bool reached = shim::feed();
    if (failed) {
        job.run(job.input);
    }
    if (checker.find_fault(job.input)) {
        return damaged;
    }
    return failed ? refused : (reached ? unharmed : not_reached);
}

TEST(HostHardship, EachAllocationAndEachThreadFailsInTurnAndNothingIsLost) {
    KeptScratch::release();
    std::size_t refusals = 0;
    for (const Probe& probe : host_probes("needles")) {
        HostCase job{probe};
        const HostData input = clone(job.input);
        const Checker checker{job.request, input};
        for (const bool lasting : {false, true}) {
            int outcome = unharmed;
            for (std::size_t skip = 0; outcome != not_reached; ++skip) {
                outcome = status_in_child([&] { return attempt_starved(job, checker, skip, lasting); });
                ASSERT_TRUE(outcome >= 0 && outcome < damaged)
                    << probe.describe() << ": " << outcome << " at call " << skip << (lasting ? " and after" : "");
                refusals += outcome == refused ? 1 : 0;
            }
        }
    }
    EXPECT_GT(refusals, 300);
}

/// Changes the inputs until it is destroyed. Keys stay changed. Numbers that are checked are wrong for only a moment,
/// so that they may pass the check.
class Meddler {
public:
    Meddler(const Request& request, HostData& data) : thread_{[&] { meddle(request, data); }} {}
    Meddler(const Meddler&) = delete;
    Meddler& operator=(const Meddler&) = delete;
    ~Meddler() {
        done_ = true;
        thread_.join();
    }

private:
    void meddle(const Request& request, HostData& data) {
        Dice dice{request.count};
        const auto change = [&](const Use& use, HostArray& array) {
            auto* const bytes = reinterpret_cast<volatile unsigned char*>(array.data());
            if (use.read && use.size == request.count && !request.is<job::Gather>()) {
                for (std::uint64_t at = 0; at < array.bytes(); at += 61) {
                    bytes[at] = static_cast<unsigned char>(dice.up_to(255));
                }
            } else if (use.read && use.size > 0) {
                const std::uint64_t at = (dice.up_to(use.size - 1) + 1) * use.element_bytes - 1;
                bytes[at] = bytes[at] ^ 0x40;
                std::this_thread::yield();
                bytes[at] = bytes[at] ^ 0x40;
            }
        };
        while (!done_) {
            for_operands(change, operands_of(request), data);
        }
    }

    std::atomic<bool> done_ = false;
    std::thread thread_;
};

bool holds_each_index_once(const HostArray& order) {
    Bits indices = elements_of(order);
    std::ranges::sort(indices);
    return std::ranges::adjacent_find(indices) == indices.end() && indices.back() == indices.size() - 1;
}

TEST(HostHardship, AnInputThatChangesGivesSomeOrderAndNoCrash) {
    for (const Probe& probe : host_probes("two-values")) {
        HostCase job{probe};
        for (int round = 0; round < 12; ++round) {
            HostData data = clone(job.input);
            try {
                const Meddler meddler{job.request, data};
                job.run(data);
            } catch (const Failure& error) {
                EXPECT_EQ(error.fault(), Fault::usage) << error.what();
                continue;
            }
            ASSERT_TRUE(!job.request.is_argsort() || holds_each_index_once(data.values)) << probe.describe();
        }
    }
}

TEST(HostHardship, NoKeysNeedMoreThanASmallStack) {
    const auto work = [](void* /*nothing*/) -> void* {
        for (std::size_t i = first_hard_distribution; i < first_real_distribution; ++i) {
            for (const Probe& probe : host_probes(distributions[i].name)) {
                HostCase job{probe};
                HostData data = clone(job.input);
                job.run(data);
                EXPECT_EQ(Checker(job.request, job.input).find_fault(data), std::nullopt) << probe.describe();
            }
        }
        return nullptr;
    };
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &small, work, nullptr), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&small);
}

/// The bytes that a job asks for, with its keys this far past an aligned address.
std::size_t bytes_for(const Request& request, const HostData& input, unsigned misfit = 0) {
    HostData data = clone(input);
    HostArray room{input.keys.bytes() + misfit, 1};
    HostPointers pointers = pointers_to(data);
    pointers.keys = room.data() + misfit;
    copy_bytes(pointers.keys, input.keys.data(), input.keys.bytes());
    clsort_sorter sorter{DeviceSlot::Opener{}};
    KeptScratch::release();
    shim::take_bytes_asked();
    call_sort_host(sorter, request, pointers);
    const std::size_t bytes = shim::take_bytes_asked();
    copy_bytes(data.keys.data(), pointers.keys, data.keys.bytes());
    EXPECT_EQ(Checker(request, input).find_fault(data), std::nullopt);
    return bytes;
}

// The zeros are set aside before the other keys are looked at.
TEST(HostHardship, KeysAloneSortInPlaceWithNoMemoryAtAll) {
    HostCase job{{{.type = f64, .count = 5000, .floats = FloatOrder::numpy}}};
    for (std::uint64_t i = 0; i < job.request.count; ++i) {
        job.input.keys.set(i, i == 7 ? f64.sign() : 1 + mix_bits(i) % 100);
    }
    const Checker checker{job.request, job.input};
    HostData data = clone(job.input);
    shim::starve(0, true);
    job_of(job.request).on_host(job.request, pointers_to(data));
    EXPECT_TRUE(shim::feed());
    EXPECT_EQ(checker.find_fault(data), std::nullopt);
}

TEST(HostHardship, MemoryIsWhatTheManualSays) {
    constexpr std::uint64_t count = 1 << 22;
    // What threads take and give back is counted each time.
    const std::size_t of_threads = (std::size_t{2} << 20) * os::usable_cores();
    const Request stable{.type = f64, .count = count, .descending = true, .floats = FloatOrder::numpy};
    HostData zeros = generate(stable, distribution("normal"), 1);
    for (std::uint64_t i = 0; i < count; ++i) {
        zeros.keys.set(i, i % 1000 > 3 ? 0 : std::array{f64.sign(), zeros.keys[i], f64.infinity() + i + 1, ~i}[i % 4]);
    }
    EXPECT_LT(bytes_for(stable, zeros), of_threads);
    EXPECT_LT(bytes_for(stable, zeros, 3), of_threads);
    for (const char* keys : {"rare-low", "two-values", "needles", "nested"}) {
        const Request pairs{u64, count, false, job::Sort{}, 4};
        EXPECT_LT(bytes_for(pairs, generate(pairs, distribution(keys), 1)), pairs.entry_bytes() * 21 / 20 + of_threads)
            << keys;
        const Request ranks{u64, count, false, job::Ranks{3}, 0};
        HostData input = generate(ranks, distribution(keys), 1);
        input.queries = array_of({0, count / 2, count - 1}, 8);
        EXPECT_LT(bytes_for(ranks, input), ranks.entry_bytes() / 2) << keys;
    }
}

// The threads start in one mode, and then serve a caller in another.
TEST(HostHardship, SumsIgnoreTheCallersModeOfFloats) {
    HostCase job{{{f32, 1 << 20, false, job::Scan{}}}};
    for (std::uint64_t i = 0; i < job.request.count; ++i) {
        job.input.keys.set(i, mix_bits(i) % 1000);
    }
    const Checker checker{job.request, job.input};
    const auto is_right = [&](bool in_odd_mode) {
        HostData data = clone(job.input);
        {
            const os::StandardFloats restored_afterwards;
            std::fesetround(in_odd_mode ? FE_UPWARD : FE_TONEAREST);
#ifdef CLSORT_X86_FLOATS
            constexpr unsigned flush_subnormals = 0x8040;
            _mm_setcsr(_mm_getcsr() | (in_odd_mode ? flush_subnormals : 0));
#endif
            job.run(data);
        }
        return !checker.find_fault(data);
    };
    EXPECT_EQ(status_in_child([&] { return is_right(true) && is_right(false) && is_right(true) ? 0 : 1; }), 0);
}

// A thread that did not block the signal would take it, and end the process.
TEST(HostHardship, OurThreadsTakeNoSignalOfThePrograms) {
    HostCase job{{{i32, 1 << 20}}};
    const auto work = [&] {
        job.run(job.input);
        sigset_t wanted;
        sigemptyset(&wanted);
        sigaddset(&wanted, SIGUSR1);
        pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
        kill(getpid(), SIGUSR1);
        int signal = 0;
        return sigwait(&wanted, &signal) == 0 && signal == SIGUSR1 ? 0 : 1;
    };
    EXPECT_EQ(status_in_child(work), 0);
}

}  // namespace
}  // namespace clsort::test
