// Adds as kernels/jobs/scan/Scan.cl does, so that floats round alike.
#include <atomic>
#include <bit>
#include <thread>
#include <utility>

#include "base/parallel.hpp"
#include "jobs/scan/scan.hpp"
#include "jobs/sums.hpp"

namespace clsort {
namespace {

/// The keys that a thread takes at a time.
constexpr std::uint64_t scan_chunk = 1 << 16;

/// Takes equal blocks in turn, and gives the sum before the next: that of the aligned blocks, from the largest on.
template <class Number>
class RunningSum {
public:
    explicit RunningSum(Number start) { through_.front() = start; }

    [[nodiscard]] Number sum() const { return through_[depth_]; }

    void add(Number block) {
        for (int joins = std::countr_one(taken_++); joins > 0; --joins) {
            block += blocks_[depth_--];
        }
        blocks_[++depth_] = block;
        through_[depth_] = through_[depth_ - 1] + block;
    }

private:
    std::array<Number, 64> blocks_{};
    std::array<Number, 64> through_{};
    unsigned depth_ = 0;
    std::uint64_t taken_ = 0;
};

/// Adds the keys one by one, and returns the sum through the last.
template <bool inclusive, class Number>
Number scan_in_turn(Numbers<Number> keys, std::byte* sums, std::uint64_t begin, std::uint64_t end, Number sum) {
    for (std::uint64_t i = begin; i < end; ++i) {
        const Number before = std::exchange(sum, sum + keys[i]);
        store_sum(sums, i, inclusive ? sum : before);
    }
    return sum;
}

template <bool inclusive, class Number>
Number scan_chunk_of(Numbers<Number> keys, std::byte* sums, std::uint64_t begin, std::uint64_t end, Number start) {
    if constexpr (std::is_integral_v<Number>) {
        return scan_in_turn<inclusive>(keys, sums, begin, end, start);
    }
    RunningSum<Number> running{start};
    for (; begin + 8 < end; begin += 8) {
        const Number eight = keys.template block<8>(begin);
        scan_in_turn<inclusive>(keys, sums, begin, begin + 8, running.sum());
        running.add(eight);
    }
    return scan_in_turn<inclusive>(keys, sums, begin, end, running.sum());
}

template <class Number>
Number sum_of_chunk(Numbers<Number> keys, std::uint64_t begin) {
    if constexpr (std::is_floating_point_v<Number>) {
        return keys.block(begin, scan_chunk);
    }
    Number sum = 0;
    for (std::uint64_t i = 0; i < scan_chunk; ++i) {
        sum += keys[begin + i];
    }
    return sum;
}

template <class Number>
void scan_numbers(const Request& request, const HostPointers& data) {
    const Numbers<Number> keys{data.keys};
    std::byte* const sums = request.apart ? data.out_keys : data.keys;
    const std::uint64_t chunks = std::max<std::uint64_t>(ceil_div(request.count, scan_chunk), 1);
    RunningSum<Number> running{0};
    std::atomic<std::uint64_t> turn = 0;
    // Chunks are claimed in order, so each waits only for one that is being summed. It is then scanned from the cache.
    parallel_claims(cores_for(chunks, 2), chunks, [&](unsigned /*thread*/, std::uint64_t chunk) {
        const bool last = chunk + 1 == chunks;
        const std::uint64_t begin = chunk * scan_chunk;
        const Number own = last ? 0 : sum_of_chunk(keys, begin);
        while (turn != chunk) {
            std::this_thread::yield();
        }
        const Number start = running.sum();
        running.add(own);
        ++turn;
        const auto scan = request.inclusive ? scan_chunk_of<true, Number> : scan_chunk_of<false, Number>;
        const Number through = scan(keys, sums, begin, last ? request.count : begin + scan_chunk, start);
        if (last && data.total != nullptr) {
            store_sum(data.total, 0, through);
        }
    });
}

}  // namespace

void scan_on_host(const Request& request, const HostPointers& data) {
    with_number(request.type, [&](auto number) { scan_numbers<decltype(number)>(request, data); });
}

}  // namespace clsort
