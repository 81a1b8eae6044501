// clsort-frames: what a call costs through the C++ header, when it is the same as the last and when it differs.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <clsort/clsort.hpp>
#include <cxxopts.hpp>
#include <functional>
#include <numeric>
#include <random>

namespace {

using Clock = std::chrono::steady_clock;
using Words = std::vector<unsigned>;
using Position = std::array<unsigned, 4>;

constexpr unsigned cell_count = 1 << 18;

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// Particles in the cells of a grid, and the three jobs that put them in the cells' order.
class Frames {
public:
    Frames(clsort::Sorter& sorter, unsigned count) : sorter_{sorter}, count_{count} {
        std::ranges::generate(host_cells_, [&] { return static_cast<unsigned>(random_() % cell_count); });
        std::vector<Position> positions(room_);
        for (unsigned i = 0; i < room_; ++i) {
            positions[i] = {i, i, i, i};
        }
        cl::copy(queue_, host_cells_.begin(), host_cells_.end(), cells_);
        cl::copy(queue_, positions.begin(), positions.end(), positions_);
        cl::Program program{context_, "kernel void nothing() {}"};
        program.build();
        nothing_ = {program, "nothing"};
    }

    void run(unsigned repeats) {
        const auto frame = [&](unsigned count) {
            argsort(count);
            starts(count);
            gather(count);
        };
        const auto bare_launch = [&](unsigned /*count*/) {
            cl::Event done;
            queue_.enqueueNDRangeKernel(nothing_, cl::NullRange, {1}, {1}, nullptr, &done);
        };
        struct Work {
            const char* name;
            bool changes;
            std::function<void(unsigned)> enqueue;
            std::vector<double> host{}, whole{};
        };
        std::vector<Work> works{{"an empty kernel", false, bare_launch},
                                {"argsort, changing count", true, [&](unsigned count) { argsort(count); }},
                                {"argsort", false, [&](unsigned count) { argsort(count); }},
                                {"dense starts", false, [&](unsigned count) { starts(count); }},
                                {"gather", false, [&](unsigned count) { gather(count); }},
                                {"frame", false, frame},
                                {"frame, changing count", true, frame}};
        // The works take turns, a few calls each, so that a change of the clocks meets them all.
        constexpr unsigned turn = 20;
        for (unsigned done = 0; done < repeats; done += turn) {
            for (Work& work : works) {
                for (unsigned call = 0; call < turn; ++call) {
                    last_count_ =
                        work.changes ? std::uniform_int_distribution{2 * count_ - room_, room_}(random_) : count_;
                    const Clock::time_point start = Clock::now();
                    const auto microseconds = [&] {
                        return std::chrono::duration<double, std::micro>{Clock::now() - start}.count();
                    };
                    work.enqueue(last_count_);
                    work.host.push_back(microseconds());
                    queue_.finish();
                    work.whole.push_back(microseconds());
                }
            }
        }
        check_last_frame();
        for (const Work& work : works) {
            fmt::print("{:<28}{:>10}{:>10.1f}{:>10.1f}\n", work.name, count_, median(work.host), median(work.whole));
        }
    }

private:
    using View = clsort::View<unsigned>;
    using Positions = clsort::View<Position>;

    void argsort(unsigned count) {
        sorter_.enqueue(clsort::indices(View{cells_, count}, View{order_, count}, View{sorted_, count}));
    }
    void starts(unsigned count) {
        sorter_.enqueue(clsort::dense_starts(View{sorted_, count}, View{starts_, cell_count + 1}));
    }
    void gather(unsigned count) {
        sorter_.enqueue(clsort::gather(View{order_, count}, Positions{positions_, count}, Positions{moved_, count}));
    }

    void check_last_frame() {
        sorter_.finish();
        Words expected(cell_count + 1);
        std::for_each_n(host_cells_.begin(), last_count_, [&](unsigned cell) { ++expected[cell + 1]; });
        std::partial_sum(expected.begin(), expected.end(), expected.begin());
        Words found(expected.size());
        std::vector<Position> moved(last_count_);
        cl::copy(queue_, starts_, found.begin(), found.end());
        cl::copy(queue_, moved_, moved.begin(), moved.end());
        bool right = found == expected;
        for (unsigned i = 0; i < last_count_; ++i) {
            right = right && moved[expected[host_cells_[i]]++] == Position{i, i, i, i};
        }
        if (!right) {
            throw std::runtime_error{"the last frame gave a wrong result"};
        }
    }

    [[nodiscard]] cl::Buffer allocate(std::size_t words) const {
        return {context_, CL_MEM_READ_WRITE, words * sizeof(unsigned)};
    }

    clsort::Sorter& sorter_;
    unsigned count_;
    unsigned room_ = count_ + count_ / 50;  ///< A changing count lies within 2% of the other.
    unsigned last_count_ = 0;
    std::mt19937 random_{1};
    Words host_cells_ = Words(room_);
    cl::CommandQueue queue_{sorter_.queue(), true};
    cl::Context context_ = queue_.getInfo<CL_QUEUE_CONTEXT>();
    cl::Buffer cells_ = allocate(room_), order_ = allocate(room_), sorted_ = allocate(room_);
    cl::Buffer starts_ = allocate(cell_count + 1), positions_ = allocate(4ULL * room_), moved_ = allocate(4ULL * room_);
    cl::Kernel nothing_;
};

}  // namespace

int main(int argc, char** argv) try {
    cxxopts::Options options{"clsort-frames", "Times calls that repeat, and calls that differ from the last."};
    auto add = options.add_options();
    add("t,type", "The type of device", cxxopts::value<std::string>()->default_value("all"));
    add("counts", "Of keys", cxxopts::value<Words>()->default_value("20000,300000,6000000"));
    add("repeat", "Timed calls of each kind", cxxopts::value<unsigned>()->default_value("1000"));
    const cxxopts::ParseResult given = options.parse(argc, argv);
    clsort::Sorter sorter{clsort::Device{"", given["type"].as<std::string>()}};
    fmt::print("{}\n{:<28}{:>10}{:>10}{:>10}\n", sorter.device_name(), "median µs", "keys", "host", "whole");
    for (const unsigned count : given["counts"].as<Words>()) {
        Frames{sorter, std::max(count, 1U)}.run(std::max(given["repeat"].as<unsigned>(), 1U));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "clsort-frames: %s\n", error.what());
    return 1;
}
