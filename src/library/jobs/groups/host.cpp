#include "jobs/groups/host.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "host/gather.hpp"
#include "host/marks.hpp"
#include "host/tags.hpp"
#include "jobs/groups/runs.hpp"
#include "jobs/on_host.hpp"

namespace clsort {
namespace {

using Changes = std::array<std::uint64_t, block_keys / 64>;

/// Marks each of `size` keys that differs from the next.
void mark_changes(const KeyColumn& column, std::uint64_t begin, std::size_t size, std::uint64_t* bits) {
    if (column.key(begin) == column.key(begin + size) && column.are_all(column.key(begin), begin, size)) {
        std::fill_n(bits, mark_words(size), 0);
        return;
    }
    with_word(column.type, [&](auto word) {
        using Word = decltype(word);
        alignas(64) Block<Word> codes;
        const bool as_they_lie = column.type.bytes == sizeof(Word) && !column.has_ties();
        if (!as_they_lie) {
            column.read_codes(begin, size + 1, codes.data());
        }
        const void* const words = as_they_lie ? static_cast<const void*>(column.from(begin).keys) : codes.data();
        word_loops<Word>().mark_changes(words, size, 0, bits);
    });
}

}  // namespace

HostRuns::HostRuns(const Request& request, const HostPointers& data)
    : request_{request},
      data_{data},
      marks_{mark_words(request.count)},
      stripes_{mark_words(request.count), std::max(cores_for(request.count, 2 * light_grain), 1U)},
      before_{stripes_.count() + 1} {
    const KeyColumns columns{request, data};
    stripes_.each([&](std::uint64_t stripe, std::uint64_t first, std::uint64_t last) {
        std::uint64_t* const marks = marks_.data();
        std::fill(marks + first, marks + last, 0);
        const std::uint64_t end = std::min(64 * last, request.count - 1);
        for (std::uint64_t begin = 64 * first; begin < end; begin += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys);
            for (const KeyColumn& column : columns.all()) {
                Changes changes;
                mark_changes(column, begin, size, changes.data());
                for (std::size_t word = 0; word < mark_words(size); ++word) {
                    marks[begin / 64 + word] |= changes[word];
                }
            }
        }
        if (first < last && 64 * last >= request.count) {
            marks[last - 1] |= std::uint64_t{1} << (request.count - 1) % 64;
        }
        before_.data()[stripe + 1] = vectorised([=] {
            return std::accumulate(marks + first, marks + last, std::uint64_t{0},
                                   [](std::uint64_t runs, std::uint64_t bits) { return runs + std::popcount(bits); });
        });
    });
    before_.data()[0] = 0;
    std::partial_sum(before_.data(), before_.data() + stripes_.count() + 1, before_.data());
}

std::uint64_t HostRuns::start_of(std::uint64_t run) const {
    if (run == 0 || run == number()) {
        return run > 0 ? request_.count : 0;
    }
    std::uint64_t word = 0;
    for (; std::cmp_greater(run, std::popcount(marks_.data()[word])); ++word) {
        run -= std::popcount(marks_.data()[word]);
    }
    std::uint64_t bits = marks_.data()[word];
    for (; run > 1; --run) {
        bits &= bits - 1;
    }
    return 64 * word + std::countr_zero(bits) + 1;
}

void HostRuns::each_batch(Visitor visit) const {
    stripes_.each([&](std::uint64_t stripe, std::uint64_t word, std::uint64_t last) {
        const std::uint64_t* const marks = marks_.data();
        std::uint64_t run = before_.data()[stripe];
        const std::uint64_t last_run = std::min(before_.data()[stripe + 1], room_for_runs(request_));
        // The first run may start in an earlier stripe.
        std::uint64_t earlier = run < last_run ? word : 0;
        while (earlier > 0 && marks[earlier - 1] == 0) {
            --earlier;
        }
        std::array<std::uint32_t, 1024 + 64> edges;
        edges[0] = earlier > 0 ? static_cast<std::uint32_t>(64 * earlier - std::countl_zero(marks[earlier - 1])) : 0;
        while (run < last_run) {
            const std::size_t found = vectorised([&word, last, marks, ends = edges.data() + 1] {
                std::size_t size = 0;
                for (; word < last && size < 1024; ++word) {
                    size += list_marked<std::uint32_t>(marks[word], 64 * word + 1,
                                                       reinterpret_cast<std::byte*>(ends + size), 0, 64);
                }
                return size;
            });
            const std::size_t runs = std::min<std::uint64_t>(found, last_run - run);
            deliver(run, {edges.data(), runs + 1}, visit);
            run += runs;
            edges[0] = edges[runs];
        }
    });
}

void HostRuns::write_groups() const {
    const Tags starts{nullptr, data_.values, request_.value_bytes};
    each_batch([&](std::uint64_t first, std::span<const std::uint32_t> edges) {
        starts.write(first, edges.first(edges.size() - 1));
    });
    const std::uint64_t listed = std::min(number(), room_for_runs(request_));
    const std::uint64_t rest = start_of(listed);
    parallel_ranges(room_for_runs(request_) + 1 - listed, 4 * light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        with_unsigned(starts.bytes, [=, to = starts.to](auto start) {
            for (std::uint64_t run = listed + begin; run < listed + end; ++run) {
                store_element(to, sizeof start, run, rest);
            }
        });
    });
    store_element(data_.total, starts.bytes, 0, number());
}

void HostRuns::deliver(std::uint64_t first, std::span<const std::uint32_t> edges, Visitor visit) const {
    const auto write_keys = [&](const std::byte* keys, std::byte* distinct, unsigned bytes) {
        if (distinct != nullptr && are_single(edges)) {
            std::memcpy(distinct + first * bytes, keys + std::uint64_t{edges.front()} * bytes,
                        (edges.size() - 1) * bytes);
        } else if (distinct != nullptr) {
            gather_elements(keys, distinct + first * bytes, bytes, edges.first(edges.size() - 1));
        }
    };
    write_keys(data_.keys, data_.out_keys, request_.type.bytes);
    for (std::size_t i = 0; i < request_.more_count(); ++i) {
        write_keys(data_.more_keys[i], data_.more_out_keys[i], request_.more[i].key_type().bytes);
    }
    visit(first, edges);
}

}  // namespace clsort
