#include "jobs/groups/host.hpp"

#include <numeric>
#include <vector>

#include "host/gather.hpp"
#include "jobs/sort/job.hpp"

namespace clsort {
namespace {

/// Calls visit(first, ranks, size) for each block of [begin, end). ranks[-1] differs from ranks[0] if a run starts
/// there.
template <class Word, class Visit>
void for_run_blocks(const KeyColumn& column, std::uint64_t begin, std::uint64_t end, Visit visit) {
    Block<Word> ranks;
    for (; begin < end; begin += block_keys) {
        const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys);
        column.read_ranks(begin, size, ranks.data() + 1);
        ranks[0] = begin > 0 ? static_cast<Word>(column.rank(begin - 1)) : ~ranks[1];
        visit(begin, ranks.data() + 1, size);
    }
}

/// Writes the runs that start in [begin, end), the first of which has this number. Returns the number of the next.
template <class Word>
std::uint64_t list_runs(const Request& request, const HostPointers& data, std::uint64_t begin, std::uint64_t end,
                        std::uint64_t run) {
    Block<std::uint32_t> starts;
    const KeyColumn column = columns_of(request, data).front();
    for_run_blocks<Word>(column, begin, end, [&](std::uint64_t first, const Word* ranks, std::size_t size) {
        std::size_t found = 0;
        for (std::size_t i = 0; i < size; ++i) {
            starts[found] = static_cast<std::uint32_t>(first + i);
            found += ranks[i] != ranks[i - 1] ? 1 : 0;
        }
        const auto start_of = [&starts, run](std::uint64_t number) { return starts[number - run]; };
        with_unsigned(request.value_bytes, [&, to = data.values](auto start) {
            for (std::uint64_t each = run, last = std::min(run + found, request.results + 1); each < last; ++each) {
                store_element(to, sizeof start, each, start_of(each));
            }
        });
        if (data.out_keys != nullptr) {
            gather_elements(data.keys, data.out_keys, request.type.bytes, run, std::min(run + found, request.results),
                            start_of);
        }
        run += found;
    });
    return run;
}

// Each stripe but the last is read twice: first to count its runs.
template <class Word>
void find_groups(const Request& request, const HostPointers& data) {
    const Stripes stripes{request.count, std::max(cores_for(request.count, 2 * light_grain), 1U)};
    std::vector<std::uint64_t> before(stripes.count() + 1);
    stripes.each([&](std::uint64_t stripe, std::uint64_t begin, std::uint64_t end) {
        std::uint64_t runs = 0;
        const auto count_runs = [&](std::uint64_t /*first*/, const Word* ranks, std::size_t size) {
            Word found = 0;
            for (std::size_t i = 0; i < size; ++i) {
                found += ranks[i] != ranks[i - 1] ? 1 : 0;
            }
            runs += found;
        };
        for_run_blocks<Word>(columns_of(request, data).front(), begin, end < request.count ? end : begin, count_runs);
        before[stripe + 1] = runs;
    });
    std::partial_sum(before.begin(), before.end(), before.begin());
    stripes.each([&](std::uint64_t stripe, std::uint64_t begin, std::uint64_t end) {
        if (const std::uint64_t next = list_runs<Word>(request, data, begin, end, before[stripe]);
            end == request.count) {
            before.back() = next;
        }
    });
    const std::uint64_t runs = before.back();
    store_element(data.total, request.value_bytes, 0, runs);
    parallel_ranges(request.results + 1 - std::min(runs, request.results + 1), 4 * light_grain,
                    [&](auto begin, auto end) {
                        with_unsigned(request.value_bytes, [=, to = data.values, count = request.count](auto start) {
                            for (std::uint64_t run = runs + begin; run < runs + end; ++run) {
                                store_element(to, sizeof start, run, count);
                            }
                        });
                    });
}

}  // namespace

void groups_on_host(const Request& request, const HostPointers& data) {
    with_word(request.type, [&](auto word) { find_groups<decltype(word)>(request, data); });
}

}  // namespace clsort
