// clsort-steps: times the steps around a sort beside CUB and Thrust, on the same GPU, and compares the results.
#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <clsort/clsort.hpp>
#include <cmath>
#include <cxxopts.hpp>
#include <functional>
#include <random>

#include "cub_sorts.hpp"
#include "cub_steps.hpp"

namespace clsort {
namespace {

using Words = std::vector<unsigned>;
using Position = std::array<float, 4>;

/// The same array in OpenCL's memory and in CUDA's.
template <class T>
struct Twin {
    Twin(const cl::CommandQueue& on, std::vector<T> data)
        : queue{on},
          count{static_cast<int>(data.size())},
          buffer{on.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_COPY_HOST_PTR, bytes(), data.data()},
          memory{static_cast<T*>(cuda_allocate(bytes())), cuda_free} {
        cuda_copy(theirs(), data.data(), bytes());
    }

    [[nodiscard]] std::size_t bytes() const { return sizeof(T) * static_cast<std::size_t>(count); }
    [[nodiscard]] View<T> ours() const { return {buffer, static_cast<std::uint64_t>(count)}; }
    [[nodiscard]] T* theirs() const { return memory.get(); }

    [[nodiscard]] bool agrees() const {
        std::vector<T> own(static_cast<std::size_t>(count));
        std::vector<T> other(own.size());
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes(), own.data());
        cuda_copy(other.data(), theirs(), bytes());
        if constexpr (std::is_same_v<T, float>) {
            // The two add in different orders.
            return std::ranges::equal(own, other, [](float a, float b) { return std::abs(a - b) <= 1e-3F * a; });
        }
        return own == other;
    }

    cl::CommandQueue queue;
    int count;
    cl::Buffer buffer;
    std::unique_ptr<T, void (*)(void*)> memory;
};

class Contest {
public:
    Contest(std::string only, std::vector<std::string> tunings, unsigned repeats)
        : only_{std::move(only)}, tunings_{std::move(tunings)}, repeats_{repeats} {
        fmt::print("{}, beside CUB and Thrust {}\n", sorter_.device_name(), cub_version());
        fmt::print("{:<36}{:>10}{:>12}{:>12}{:>8}\n", "step", "keys", "clsort µs", "peer µs", "ratio");
    }

    void run(unsigned count) {
        count_ = count;
        for (const auto& [name, step] : std::initializer_list<std::pair<std::string, std::function<void()>>>{
                 {"search, random queries", [&] { search(false); }},
                 {"search, sorted queries", [&] { search(true); }},
                 {"starts of 64^3 keys", [&] { starts(1 << 18); }},
                 {"starts of n keys", [&] { starts(count); }},
                 {"sum by key, runs of 4", [&] { sum(count / 4); }},
                 {"sum by key, runs of 500", [&] { sum(count / 500 + 1); }},
                 {"scan of u32", [&] { scan<unsigned>(); }},
                 {"scan of f32", [&] { scan<float>(); }},
                 {"grid step, shuffled", [&] { grid(false); }},
                 {"grid step, after a small move", [&] { grid(true); }}}) {
            if (name.starts_with(only_)) {
                name_ = name;
                step();
            }
        }
    }

private:
    template <class T = unsigned>
    std::vector<T> drawn(std::uint64_t below) {
        std::vector<T> numbers(count_);
        std::ranges::generate(numbers, [&] { return static_cast<T>(random_() % below); });
        return numbers;
    }

    static Words in_order(Words words) {
        clsort::sort(words);
        return words;
    }

    template <class T = unsigned>
    Twin<T> zeros(std::size_t count) {
        return {queue_, std::vector<T>(count)};
    }

    /// The median, from the call until the device has finished.
    double microseconds(const std::function<void()>& work) const {
        std::vector<double> times;
        for (unsigned i = 0; i < repeats_ + 3; ++i) {
            const auto start = std::chrono::steady_clock::now();
            work();
            times.push_back(
                std::chrono::duration<double, std::micro>{std::chrono::steady_clock::now() - start}.count());
        }
        std::ranges::sort(times);
        return times[repeats_ / 2];
    }

    template <class... Results>
    void compare(const std::vector<Job>& jobs, const std::function<void()>& peer, const Results&... results) {
        const double other = microseconds([&] {
            peer();
            cuda_wait();
        });
        for (const std::string& tuning : tunings_) {
            detail::check(clsort_set_text_option(sorter_.get(), CLSORT_OPTION_TUNING, tuning.c_str()));
            const double own = microseconds([&] {
                for (const Job& job : jobs) {
                    const clsort_request request = job.request();
                    detail::check(clsort_enqueue(sorter_.get(), &request, 0, nullptr, nullptr));
                }
                queue_.finish();
            });
            sorter_.finish();
            if (!(results.agrees() && ...)) {
                throw std::runtime_error{fmt::format("the results of '{}' differ", name_)};
            }
            fmt::print("{:<36}{:>10}{:>12.1f}{:>12.1f}{:>8.2f}  {}\n", name_, count_, own, other, other / own, tuning);
        }
    }

    void search(bool sorted) {
        const Twin keys{queue_, in_order(drawn(1ULL << 32))};
        const Twin queries{queue_, sorted ? in_order(drawn(1ULL << 32)) : drawn(1ULL << 32)};
        const Twin places = zeros(count_);
        compare(
            {lower_bounds(keys.ours(), queries.ours(), places.ours())},
            [&] { thrust_lower_bounds(keys.theirs(), keys.count, queries.theirs(), queries.count, places.theirs()); },
            places);
    }

    void starts(unsigned possible) {
        const Twin keys{queue_, in_order(drawn(possible))};
        const Twin found = zeros(possible + 1);
        compare(
            {dense_starts(keys.ours(), found.ours())},
            [&] { thrust_lower_bounds(keys.theirs(), keys.count, nullptr, found.count, found.theirs()); }, found);
    }

    void sum(unsigned possible) {
        const Twin keys{queue_, in_order(drawn(possible))};
        const Twin values{queue_, drawn<float>(1000)};
        const Twin distinct = zeros(possible);
        const Twin sums = zeros<float>(possible);
        const Twin number = zeros(1);
        compare(
            {reduce_by_key(keys.ours(), values.ours(), distinct.ours(), sums.ours(), number.ours())},
            [&] {
                cub_sum_by_key(room_, keys.theirs(), values.theirs(), keys.count, distinct.theirs(), sums.theirs(),
                               number.theirs());
            },
            distinct, sums, number);
    }

    template <class Number>
    void scan() {
        const Twin numbers{queue_, drawn<Number>(16)};
        const Twin sums = zeros<Number>(count_);
        compare(
            {exclusive_scan(numbers.ours(), sums.ours())},
            [&] { cub_exclusive_scan(room_, numbers.theirs(), numbers.count, sums.theirs()); }, sums);
    }

    /// After a small move, the particles are in the last step's order, and one in eight is in a neighbouring cell.
    void grid(bool moved_little) {
        constexpr unsigned cell_count = 1 << 18;
        Words in_cells = moved_little ? in_order(drawn(cell_count)) : drawn(cell_count);
        std::vector<Position> points(count_);
        Words numbers(count_);
        for (unsigned i = 0; i < count_; ++i) {
            const unsigned step = random_() % 8 == 0 ? 1U << 6 * (random_() % 3) : 0;
            in_cells[i] = (random_() % 2 == 0 ? in_cells[i] + step : in_cells[i] - step) % cell_count;
            points[i] = {static_cast<float>(i), static_cast<float>(in_cells[i]), 0, 1};
            numbers[i] = i;
        }
        const Twin cells{queue_, in_cells};
        const Twin positions{queue_, points};
        const Twin indices_in{queue_, numbers};
        const Twin order = zeros(count_);
        const Twin sorted = zeros(count_);
        const Twin found = zeros(cell_count + 1);
        const Twin moved = zeros<Position>(count_);
        compare(
            {indices(cells.ours(), order.ours(), sorted.ours()), dense_starts(sorted.ours(), found.ours()),
             gather(order.ours(), positions.ours(), moved.ours())},
            [&] {
                cub_sort_pairs(room_, cells.theirs(), indices_in.theirs(), cells.count, 18, sorted.theirs(),
                               order.theirs());
                thrust_lower_bounds(sorted.theirs(), sorted.count, nullptr, found.count, found.theirs());
                thrust_gather(order.theirs(), order.count, positions.theirs(), moved.theirs());
            },
            found, moved);
    }

    std::string only_;
    std::vector<std::string> tunings_;
    std::string name_;
    unsigned repeats_;
    unsigned count_ = 0;
    Sorter sorter_{Device{"", "gpu", cuda_device_name()}};
    cl::CommandQueue queue_{sorter_.queue(), true};
    CubRoom room_;
    std::mt19937_64 random_{std::random_device{}()};
};

}  // namespace
}  // namespace clsort

int main(int argc, char** argv) try {
    cxxopts::Options options{"clsort-steps", "Times the steps around a sort beside CUB and Thrust."};
    auto add = options.add_options();
    add("powers", "The sizes, as powers of two", cxxopts::value<std::vector<unsigned>>()->default_value("20,26"));
    add("only", "The start of the steps' names", cxxopts::value<std::string>()->default_value(""));
    add("repeat", "Timed runs of each side", cxxopts::value<unsigned>()->default_value("21"));
    add("tune", "Settings as for clsort; may be repeated", cxxopts::value<std::string>());
    const cxxopts::ParseResult given = options.parse(argc, argv);
    std::vector<std::string> tunings;
    for (const cxxopts::KeyValue& argument : given.arguments()) {
        if (argument.key() == "tune") {
            tunings.push_back(argument.value());
        }
    }
    tunings.resize(std::max<std::size_t>(tunings.size(), 1));
    clsort::Contest contest{given["only"].as<std::string>(), tunings, given["repeat"].as<unsigned>()};
    for (const unsigned power : given["powers"].as<std::vector<unsigned>>()) {
        contest.run(1U << std::min(power, 30U));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "clsort-steps: %s\n", error.what());
    return 1;
}
