#include "jobs/groups/host.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "host/gather.hpp"
#include "jobs/common.hpp"
#include "jobs/groups/runs.hpp"

namespace clsort {
namespace {

using Changes = std::array<std::uint8_t, block_keys>;

/// Sets the byte of each element that differs from the one before it.
template <class Word>
void note_changes(const std::byte* elements, std::size_t size, std::uint8_t* __restrict changes) {
    for (std::size_t i = 0; i < size; ++i) {
        Word before;
        Word element;
        std::memcpy(&before, elements + i * sizeof before, sizeof before);
        std::memcpy(&element, elements + (i + 1) * sizeof element, sizeof element);
        // Every vector unit compares 32 bits.
        const std::uint64_t bits = before ^ element;
        changes[i] |= static_cast<std::uint32_t>(bits | bits >> 32) != 0 ? 1 : 0;
    }
}

/// The same for `size` keys from `begin` on, which is not 0.
void note_changes(const KeyColumn& column, std::uint64_t begin, std::size_t size, std::uint8_t* changes) {
    if (!column.has_ties()) {
        with_unsigned(column.type.bytes,
                      [&](auto word) { note_changes<decltype(word)>(column.from(begin - 1).keys, size, changes); });
        return;
    }
    with_word(column.type, [&](auto word) {
        Block<decltype(word)> codes;
        column.read_codes(begin - 1, size + 1, codes.data());
        note_changes<decltype(word)>(reinterpret_cast<const std::byte*>(codes.data()), size, changes);
    });
}

/// Makes 64 bytes of 0 or 1 into bits.
std::uint64_t as_bits(const std::uint8_t* changes) {
    std::uint64_t bits = 0;
    for (unsigned i = 0; i < 8; ++i) {
        const std::uint64_t eight = load_element(reinterpret_cast<const std::byte*>(changes), 8, i);
        bits |= eight * 0x0102040810204080 >> 56 << 8 * i;
    }
    return bits;
}

}  // namespace

HostRuns::HostRuns(const Request& request, const HostPointers& data)
    : request_{request},
      data_{data},
      marks_(request.count / 64 + 1),
      stripes_{marks_.size(), std::max(cores_for(request.count, 2 * light_grain), 1U)},
      before_(stripes_.count() + 1) {
    const std::vector<KeyColumn> columns = columns_of(request, data);
    stripes_.each([&](std::uint64_t stripe, std::uint64_t word, std::uint64_t last) {
        const std::uint64_t end = std::min(64 * last, request.count);
        std::uint64_t runs = 0;
        for (std::uint64_t begin = 64 * word; begin < end; begin += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys);
            const std::uint8_t opens = begin == 0 ? 1 : 0;
            Changes changes{opens};
            for (const KeyColumn& column : columns) {
                note_changes(column, begin + opens, size - opens, changes.data() + opens);
            }
            for (std::size_t at = 0; at < size; at += 64) {
                runs += std::popcount(marks_[word++] = as_bits(changes.data() + at));
            }
        }
        before_[stripe + 1] = runs;
    });
    marks_.back() |= std::uint64_t{1} << request.count % 64;
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
}

std::uint64_t HostRuns::start_of(std::uint64_t run) const {
    if (run == number()) {
        return request_.count;
    }
    std::uint64_t word = 0;
    for (; std::cmp_greater_equal(run, std::popcount(marks_[word])); ++word) {
        run -= std::popcount(marks_[word]);
    }
    std::uint64_t bits = marks_[word];
    for (; run > 0; --run) {
        bits &= bits - 1;
    }
    return 64 * word + std::countr_zero(bits);
}

void HostRuns::each_batch(const Visitor& visit) const {
    stripes_.each([&](std::uint64_t stripe, std::uint64_t word, std::uint64_t /*last*/) {
        const std::uint64_t last_run = std::min(before_[stripe + 1], room_for_runs(request_));
        std::array<std::uint32_t, 1024 + 64> edges;
        std::size_t found = 0;
        // The last run may end in a later stripe.
        for (std::uint64_t run = before_[stripe]; run < last_run; ++word) {
            for (std::uint64_t bits = marks_[word]; bits != 0; bits &= bits - 1) {
                edges[found++] = static_cast<std::uint32_t>(64 * word + std::countr_zero(bits));
            }
            if (found > std::min<std::uint64_t>(last_run - run, 1024)) {
                const std::size_t runs = std::min<std::uint64_t>(found - 1, last_run - run);
                deliver(run, {edges.data(), runs + 1}, visit);
                run += runs;
                edges.front() = edges[runs];
                found = 1;
            }
        }
    });
}

void HostRuns::deliver(std::uint64_t first, std::span<const std::uint32_t> edges, const Visitor& visit) const {
    const auto write_keys = [&](const std::byte* keys, std::byte* distinct, unsigned bytes) {
        if (distinct != nullptr) {
            gather_elements(keys, distinct + first * bytes, bytes, 0, edges.size() - 1,
                            [edges](std::uint64_t run) { return edges[run]; });
        }
    };
    write_keys(data_.keys, data_.out_keys, request_.type.bytes);
    for (std::size_t i = 0; i < request_.more_count(); ++i) {
        write_keys(data_.more_keys[i], data_.more_out_keys[i], request_.more[i].key_type().bytes);
    }
    visit(first, edges);
}

}  // namespace clsort
