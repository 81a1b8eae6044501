// The loops over whole arrays have no branches, so that the compiler vectorises them.
#include "trial/audit.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <type_traits>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "jobs/job.hpp"
#include "trial/generate.hpp"

namespace clsort {
namespace {

/// Entries that the first-level cache holds between two loops over them.
constexpr std::uint64_t audit_block = 2048;

/// KeyOrder::code(), in the key's own width.
template <class Key>
class Encoder {
public:
    explicit Encoder(const Request& request)
        : magnitude_{static_cast<Key>(request.type.is_float() ? request.type.sign() - 1 : 0)},
          offset_{static_cast<Key>(request.type.is_float() ? request.type.sign() - request.type.mantissa_mask() : 0)},
          flip_{static_cast<Key>(request.order().flip())} {}

    Key operator()(Key key) const {
        const auto negative = static_cast<Key>(0 - (key >> (8 * sizeof key - 1)));
        return static_cast<Key>(static_cast<Key>((key ^ (negative & magnitude_)) + offset_) ^ flip_);
    }

private:
    Key magnitude_, offset_, flip_;
};

std::uint32_t fold(std::uint64_t word) {
    return static_cast<std::uint32_t>(word ^ word >> 32);
}

/// It multiplies 32-bit halves only, as every vector unit can.
template <class Word>
std::uint64_t hash_word(Word word, std::uint64_t salt) {
    const auto low = static_cast<std::uint32_t>(word ^ salt);
    const auto high = static_cast<std::uint32_t>((std::uint64_t{word} ^ salt) >> 32);
    const std::uint64_t mixed = std::uint64_t{low} * (high | 1U);
    if constexpr (sizeof word == 8) {
        return std::uint64_t{fold(mixed) + high} * (low + static_cast<std::uint32_t>(mixed >> 32)) + word;
    } else {
        return std::uint64_t{fold(mixed)} * (low + high) + word;
    }
}

template <class Key, class Value>
std::uint64_t hash_entry(Key key, Value value, std::uint64_t salt) {
    if constexpr (sizeof key <= 4 && sizeof value <= 4) {
        return hash_word(std::uint64_t{key} << 32 | value, salt);
    } else {
        return hash_word(hash_word(key, ~salt) ^ value, salt);
    }
}

/// What a pass over some entries finds.
struct Findings {
    std::uint64_t fingerprint = 0;  ///< A sum of hashes, which no reordering changes.
    bool disorder = false;
    bool values_fall = false;
};

/// The arrays of one sort, as typed.
template <class Key, class Value>
class Auditor {
public:
    Auditor(const Request& request, const HostPointers& data, std::uint64_t salt)
        : request_{request}, data_{data}, keys_{data.keys}, values_{data.values}, code_{request}, salt_{salt} {}

    [[nodiscard]] Findings read_input() const {
        return over_segments([&](std::uint64_t begin, std::uint64_t end, std::uint64_t first, std::uint64_t /*last*/) {
            const bool fall =
                pairs() && any_after(begin, end, first, [&](std::uint64_t i) { return values_[i] <= values_[i - 1]; });
            return Findings{fingerprint(begin, end), false, fall};
        });
    }

    /// With `ties_rise`, the values of equal keys must rise.
    [[nodiscard]] Findings read_result(bool ties_rise) const {
        return over_segments([&](std::uint64_t begin, std::uint64_t end, std::uint64_t first, std::uint64_t last) {
            bool disorder = false;
            if (request_.is_argsort()) {
                disorder = !indices_ascend(begin, end, first, last);
            } else if (request_.moves_keys()) {
                disorder = any_after(begin, end, first, [&](auto i) { return code_(keys_[i]) < code_(keys_[i - 1]); });
                disorder |= ties_rise && any_after(begin, end, first, [&](std::uint64_t i) {
                                return both(keys_[i] == keys_[i - 1], values_[i] <= values_[i - 1]);
                            });
            }
            return Findings{fingerprint(begin, end), disorder};
        });
    }

    [[nodiscard]] bool top_is_right() const {
        const Elements<Key> out_keys{data_.out_keys};
        const std::uint64_t top = request_.own<job::Top>().k;
        if (data_.values == nullptr) {
            return top_keys_are_right(out_keys);
        }
        if (!indices_ascend(0, top, 0, request_.count)) {
            return false;
        }
        for (std::uint64_t place = 0; data_.out_keys != nullptr && place < top; ++place) {
            if (out_keys[place] != keys_[values_[place]]) {
                return false;
            }
        }
        // Distinct entries in order are the first ones if no others come before the last of them.
        const std::uint64_t index = values_[top - 1];
        const Key last = code_(keys_[index]);
        return count_keys(0, index, [last](Key code) { return code <= last; }) +
                   count_keys(index, request_.count, [last](Key code) { return code < last; }) ==
               top - 1;
    }

private:
    static bool both(bool a, bool b) { return (static_cast<unsigned>(a) & static_cast<unsigned>(b)) != 0; }

    [[nodiscard]] bool pairs() const { return request_.is_pairs(); }

    /// Whether an index of [begin, end), other than its segment's first, passes the test.
    template <class Test>
    static bool any_after(std::uint64_t begin, std::uint64_t end, std::uint64_t first, Test passes) {
        Key any = 0;
        for (std::uint64_t i = std::max(begin, first + 1); i < end; ++i) {
            any |= static_cast<Key>(passes(i));
        }
        return any != 0;
    }

    [[nodiscard]] std::uint64_t fingerprint(std::uint64_t begin, std::uint64_t end) const {
        std::uint64_t sum = 0;
        if (pairs()) {
            for (std::uint64_t i = begin; i < end; ++i) {
                sum += hash_entry(keys_[i], values_[i], salt_);
            }
        } else if (request_.is_keys_alone()) {
            for (std::uint64_t i = begin; i < end; ++i) {
                sum += hash_word(keys_[i], salt_);
            }
        }
        return sum;
    }

    /// Whether the indices at [begin, end) lie in [first, last), and each comes after the one before. If all of a
    /// segment's do, they are its one stable order.
    [[nodiscard]] bool indices_ascend(std::uint64_t begin, std::uint64_t end, std::uint64_t first,
                                      std::uint64_t last) const {
        const std::uint64_t from = std::max(begin, first + 1) - 1;
        bool astray = false;
        for (std::uint64_t i = from; i < end; ++i) {
            astray |= values_[i] - first >= last - first;
        }
        return !astray && !any_after(begin, end, first, [&](std::uint64_t i) {
            const Key before = code_(keys_[values_[i - 1]]);
            const Key code = code_(keys_[values_[i]]);
            return (code < before) != both(code == before, values_[i] <= values_[i - 1]);
        });
    }

    template <class Term>
    [[nodiscard]] std::uint64_t count_keys(std::uint64_t from, std::uint64_t to, Term term) const {
        std::atomic<std::uint64_t> total = 0;
        parallel_ranges(to - from, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
            std::uint64_t sum = 0;
            for (std::uint64_t i = from + begin; i < from + end; ++i) {
                sum += term(code_(keys_[i]));
            }
            total += sum;
        });
        return total;
    }

    /// They must hold every key that comes before the last of them, and no more of that one than there are.
    [[nodiscard]] bool top_keys_are_right(Elements<Key> out_keys) const {
        const Key last = code_(out_keys[request_.own<job::Top>().k - 1]);
        const auto hash_before = [&](Key code) { return code < last ? hash_word(code, salt_) : 0; };
        std::uint64_t sum = 0;
        for (std::uint64_t place = 0; place < request_.own<job::Top>().k; ++place) {
            sum += hash_before(code_(out_keys[place]));
        }
        return !any_after(0, request_.own<job::Top>().k, 0,
                          [&](auto i) { return code_(out_keys[i]) < code_(out_keys[i - 1]); }) &&
               count_keys(0, request_.count, hash_before) == sum &&
               count_keys(0, request_.count, [last](Key code) { return code <= last; }) >= request_.own<job::Top>().k;
    }

    /// Joins what read(begin, end, first, last) finds in blocks [begin, end) of each segment [first, last).
    template <class Read>
    [[nodiscard]] Findings over_segments(Read read) const {
        const auto edge = [&](std::uint64_t segment) { return segment_begin(request_, data_.offsets, segment); };
        std::atomic<std::uint64_t> fingerprint = 0;
        std::atomic<bool> disorder = false;
        std::atomic<bool> values_fall = false;
        const std::uint64_t start = edge(0);
        parallel_ranges(edge(request_.segment_count()) - start, light_grain, [&](std::uint64_t at, std::uint64_t end) {
            at += start;
            end += start;
            Findings mine;
            auto segment = first_where(0, request_.segment_count(), [&](auto each) { return edge(each + 1) > at; });
            for (; at < end; ++segment) {
                const std::uint64_t first = edge(segment);
                const std::uint64_t last = edge(segment + 1);
                for (const std::uint64_t stop = std::min(last, end); at < stop; at = std::min(at + audit_block, stop)) {
                    const Findings found = read(at, std::min(at + audit_block, stop), first, last);
                    mine = {mine.fingerprint + found.fingerprint * (mix_bits(segment + salt_) | 1),
                            mine.disorder || found.disorder, mine.values_fall || found.values_fall};
                }
            }
            fingerprint += mine.fingerprint;
            if (mine.disorder) {
                disorder = true;
            }
            if (mine.values_fall) {
                values_fall = true;
            }
        });
        return {fingerprint, disorder, values_fall};
    }

    const Request& request_;
    HostPointers data_;
    Elements<Key> keys_;
    Elements<Value> values_;
    Encoder<Key> code_;
    std::uint64_t salt_;
};

template <class Visit>
auto with_auditor(const Request& request, const HostPointers& data, std::uint64_t salt, Visit visit) {
    return with_unsigned(request.type.bytes, [&](auto key) {
        return request.value_bytes == 8 ? visit(Auditor<decltype(key), std::uint64_t>{request, data, salt})
                                        : visit(Auditor<decltype(key), std::uint32_t>{request, data, salt});
    });
}

}  // namespace

Audit::Audit(const Request& request, const HostPointers& data, Witness witness)
    : request_{request}, data_{data}, salt_{mix_bits(std::chrono::steady_clock::now().time_since_epoch().count())} {
    if (!request.is_plain() || request.has_wide_values() || !gives_sorted_order(request)) {
        replay_.emplace(request, data, witness);
        return;
    }
    const Findings input = with_auditor(request, data, salt_, [](const auto& auditor) { return auditor.read_input(); });
    fingerprint_ = input.fingerprint;
    values_rose_ = request.is_pairs() && !input.values_fall;
}

std::optional<std::string> Audit::find_fault(const HostPointers& sorted) const {
    return with_auditor(request_, sorted, salt_, [&](const auto& auditor) -> std::optional<std::string> {
        if (!request_.is_sort() && request_.own<job::Top>().k > 0 && !auditor.top_is_right()) {
            return "the top keys are not the first of the order";
        }
        const Findings result = auditor.read_result(values_rose_);
        if (result.fingerprint != fingerprint_) {
            return "keys were lost, doubled or changed";
        }
        if (result.disorder) {
            return "the result is out of order";
        }
        return std::nullopt;
    });
}

}  // namespace clsort
