// Adds as kernels/jobs/scan/Sums.h does, so that floats round alike.
#include <atomic>
#include <thread>
#include <utility>

#include "base/parallel.hpp"
#include "host/vectors/words.hpp"
#include "jobs/scan/scan.hpp"
#include "jobs/sums.hpp"

namespace clsort {
namespace {

/// The keys that a thread takes at a time.
constexpr std::uint64_t scan_chunk = 1 << 16;

template <bool inclusive, class Number>
Number scan_integers(Numbers<Number> keys, std::byte* sums, std::uint64_t count, Number sum) {
#pragma GCC unroll 4
    for (std::uint64_t i = 0; i < count; ++i) {
        const Number before = std::exchange(sum, sum + keys[i]);
        store_sum(sums, i, inclusive ? sum : before);
    }
    return sum;
}

/// Returns the sum through the last key.
template <class Number>
Number scan_chunk_of(const std::byte* keys, std::byte* sums, std::uint64_t count, bool inclusive,
                     BlockSums<Number>& before) {
    if constexpr (std::is_integral_v<Number>) {
        return (inclusive ? scan_integers<true, Number> : scan_integers<false, Number>)({keys}, sums, count,
                                                                                        before.total());
    } else {
        using Word = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
        word_loops<Word>().scan_floats(keys, sums, count, inclusive, before);
        return before.total();
    }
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
    // Integers may be added in any order, so one thread need not sum them first.
    const unsigned threads = cores_for(
        request.count, std::is_integral_v<Number> && request.count <= 4 * scan_chunk ? request.count : 2 * scan_chunk);
    const bool at_once = request.count == 0 || (threads == 1 && std::is_integral_v<Number>);
    const std::uint64_t chunks = at_once ? 1 : ceil_div(request.count, scan_chunk);
    BlockSums<Number> running;
    std::atomic<std::uint64_t> turn = 0;
    // Chunks are claimed in order, so each waits only for one that is being summed. It is then scanned from the cache.
    parallel_claims(threads, chunks, [&](unsigned /*thread*/, std::uint64_t chunk) {
        const bool last = chunk + 1 == chunks;
        const std::uint64_t begin = chunk * scan_chunk;
        const Number own = last ? 0 : sum_of_chunk(keys, begin);
        while (turn != chunk) {
            std::this_thread::yield();
        }
        BlockSums<Number> before = running;
        if (!last) {
            running.add(own, chunk);
        }
        ++turn;
        const Number through =
            scan_chunk_of(data.keys + begin * sizeof own, sums + begin * sizeof own,
                          last ? request.count - begin : scan_chunk, request.own<job::Scan>().inclusive, before);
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
