#include "host/tally.hpp"

#include <atomic>
#include <numeric>
#include <utility>

#include "host/code_range.hpp"
#include "host/stripes.hpp"

namespace clsort {
namespace {

using Digit = std::uint16_t;

constexpr std::size_t digit_block = 1024;

/// The range of the codes of a few keys. It stops once that spans `most_values`.
Extremes<std::uint64_t> range_at_a_glance(const KeyColumn& column, std::uint64_t count, std::uint64_t most_values) {
    Extremes<std::uint64_t> all;
    for (std::uint64_t i = 0; i < 16 && (i == 0 || all.most - all.least < most_values); ++i) {
        const std::uint64_t code = column.code((count - 1) * (i * 7 % 16) / 15);
        all.add({code, code});
    }
    return all;
}

/// Up to this many values, a pass of comparisons for each is quicker than counters.
constexpr std::size_t compared_values = 16;

/// Up to this many, neighbouring keys count in different tables, so that equal ones do not wait for each other.
constexpr std::size_t spread_values = 512;

void count_by_comparing(const Digit* digits, std::size_t size, Extremes<std::uint32_t> range, std::uint32_t* counts) {
    vectorised([=] {
        std::size_t left = size;
        for (auto value = static_cast<Digit>(range.least); value < static_cast<Digit>(range.most); ++value) {
            Digit found = 0;
            for (std::size_t i = 0; i < size; ++i) {
                found = static_cast<Digit>(found + (digits[i] == value ? 1 : 0));
            }
            counts[value] += found;
            left -= found;
        }
        counts[range.most] += static_cast<std::uint32_t>(left);
    });
}

/// Gives each code its place among a few values. Returns false if one is missing there.
template <class Word>
bool find_listed(std::span<const Word> codes, std::span<const std::uint64_t> values, Digit* digits) {
    return vectorised([=] {
        alignas(64) std::array<Word, digit_block> places;
        std::fill_n(places.begin(), codes.size(), values.size());
        for (Word place = 0; place < values.size(); ++place) {
            const auto value = static_cast<Word>(values[place]);
            for (std::size_t i = 0; i < codes.size(); ++i) {
                places[i] -= codes[i] == value ? static_cast<Word>(values.size()) - place : 0;
            }
        }
        Digit greatest = 0;
        for (std::size_t i = 0; i < codes.size(); ++i) {
            digits[i] = static_cast<Digit>(places[i]);
            greatest = std::max(greatest, digits[i]);
        }
        return greatest < values.size();
    });
}

template <std::size_t tables>
void count_in_tables(const Digit* digits, std::size_t size, std::uint32_t* counts) {
    std::size_t i = 0;
    for (; i + 4 <= size; i += 4) {
        for (std::size_t turn = 0; turn < 4; ++turn) {
            ++counts[digits[i + turn] * tables + turn % tables];
        }
    }
    for (; i < size; ++i) {
        ++counts[digits[i] * tables];
    }
}

}  // namespace

Tally::Tally(const KeyColumn& column, std::uint64_t count, Extremes<std::uint64_t> range, unsigned threads)
    : column_{column},
      count_{count},
      least_{range.least},
      values_{range.most - range.least + 1},
      // Each thread's table must repay its clearing and summing.
      threads_{static_cast<unsigned>(std::clamp<std::uint64_t>(count / (4 * values_), 1, threads))},
      parts_{threads_ * (count / threads_ / 0xFFFFFFFF + 1)},
      starts_(parts_ * values_),
      ends_(values_) {}

/// Returns their range, or nothing if a key has no digit.
template <class Word>
std::optional<Extremes<std::uint32_t>> Tally::read_digits(std::uint64_t first, std::size_t size, Digit* digits) const {
    alignas(64) std::array<Word, digit_block> codes;
    if (!listed_.empty()) {
        column_.read_codes(first, size, codes.data());
        const bool all_listed = find_listed<Word>({codes.data(), size}, listed_, digits);
        return all_listed ? std::optional{Extremes<std::uint32_t>{0, static_cast<std::uint32_t>(values_ - 1)}}
                          : std::nullopt;
    }
    // An integer's code is only some inverted bits away.
    const std::byte* words = column_.from(first).keys;
    Word flip = static_cast<Word>(column_.order().flip());
    if (column_.type.is_float() || column_.type.bytes != sizeof(Word)) {
        column_.read_codes(first, size, codes.data());
        words = reinterpret_cast<const std::byte*>(codes.data());
        flip = 0;
    }
    const Extremes<std::uint32_t> range = vectorised([=, least = static_cast<Word>(least_)] {
        Word all_bits = 0;
        for (std::size_t i = 0; i < size; ++i) {
            const Word distance = (Elements<Word>{words}[i] ^ flip) - least;
            all_bits |= distance;
            digits[i] = static_cast<Digit>(distance);
        }
        Digit low = 0xFFFF;
        Digit high = 0;
        for (std::size_t i = 0; i < size; ++i) {
            low = std::min(low, digits[i]);
            high = std::max(high, digits[i]);
        }
        return Extremes<std::uint32_t>{low, all_bits >> 16 == 0 ? high : ~0U};
    });
    return range.most < values_ ? std::optional{range} : std::nullopt;
}

template <class Word>
void Tally::count_part(std::uint64_t part, std::atomic<bool>& all_fit) {
    // Other threads' counters would share their cache lines with a few.
    std::array<std::uint32_t, 5 * spread_values> tables;
    const bool spreads = values_ <= spread_values;
    std::fill_n(tables.begin(), spreads ? 5 * values_ : 0, 0);
    std::uint32_t* const own = starts_.data() + part * values_;
    std::uint32_t* const counts = spreads ? tables.data() + 4 * values_ : own;
    alignas(64) std::array<Digit, digit_block> block;
    for (std::uint64_t first = part_begin(part), end = part_begin(part + 1); first < end && all_fit;
         first += digit_block) {
        const std::size_t size = std::min<std::uint64_t>(end - first, digit_block);
        Digit* const digits = digits_.size() > 0 ? digits_.as<Digit>() + first : block.data();
        const auto range = read_digits<Word>(first, size, digits);
        if (!range) {
            all_fit = false;
        } else if (range->most - range->least < compared_values) {
            count_by_comparing(digits, size, *range, counts);
        } else {
            spreads ? count_in_tables<4>(digits, size, tables.data()) : count_in_tables<1>(digits, size, counts);
        }
    }
    for (std::size_t value = 0; spreads && value < values_; ++value) {
        own[value] = std::accumulate(&tables[4 * value], &tables[4 * value + 4], counts[value]);
    }
}

template <class Word>
bool Tally::count_all(bool keeps_digits) {
    digits_ = HostArray{keeps_digits ? count_ : 0, sizeof(Digit)};
    std::atomic<bool> all_fit = true;
    parallel_claims(threads_, parts_,
                    [&](unsigned /*worker*/, std::uint64_t part) { count_part<Word>(part, all_fit); });
    std::uint64_t start = 0;
    for (std::size_t value = 0, values = values_, size = starts_.size(); value < values; ++value) {
        for (std::size_t at = value; at < size; at += values) {
            start += std::exchange(starts_[at], static_cast<std::uint32_t>(start));
        }
        ends_[value] = start;
    }
    return all_fit;
}

std::optional<Tally> Tally::of(const KeyColumn& column, std::uint64_t count, std::uint64_t most_values,
                               unsigned threads, bool keeps_digits) {
    most_values = std::min<std::uint64_t>(most_values, 1 << 16);
    if (most_values == 0 || (keeps_digits && count >> 32 != 0)) {
        return std::nullopt;
    }
    const Extremes<std::uint64_t> seen = range_at_a_glance(column, count, most_values);
    if (seen.most - seen.least >= most_values) {
        return keeps_digits && count >= digit_block ? by_listed_values(column, count, threads) : std::nullopt;
    }
    return with_word(column.type, [&](auto word) -> std::optional<Tally> {
        using Word = decltype(word);
        // A guess that is wide enough spares a pass.
        const std::uint64_t margin = seen.most - seen.least + 16;
        const Extremes<std::uint64_t> guess{seen.least - std::min(seen.least, margin),
                                            seen.most + std::min(column.type.mask() - seen.most, margin)};
        for (const bool guesses : {true, false}) {
            const auto range = guesses ? guess : range_of_codes(column, count, threads, most_values - 1);
            if (range.most - range.least < (guesses ? std::min(most_values, count / 16 + 64) : most_values)) {
                if (Tally tally{column, count, range, threads}; tally.count_all<Word>(keeps_digits)) {
                    return tally;
                }
            }
        }
        return std::nullopt;
    });
}

std::optional<Tally> Tally::by_listed_values(const KeyColumn& column, std::uint64_t count, unsigned threads) {
    constexpr std::uint64_t samples = 64;
    std::array<std::uint64_t, 12> codes;
    auto* end = codes.data();
    for (std::uint64_t i = 0; i < samples; ++i) {
        if (const std::uint64_t code = column.code((count - 1) * i / (samples - 1));
            std::find(codes.data(), end, code) == end) {
            if (end == codes.data() + codes.size()) {
                return std::nullopt;
            }
            *end++ = code;
        }
    }
    std::sort(codes.data(), end);
    Tally tally{column, count, {0, static_cast<std::uint64_t>(end - codes.data() - 1)}, threads};
    tally.listed_.assign(codes.data(), end);
    const bool all_fit = with_word(column.type, [&](auto word) { return tally.count_all<decltype(word)>(true); });
    return all_fit ? std::optional{std::move(tally)} : std::nullopt;
}

template <class Stored>
void Tally::write_between(std::byte* to, std::uint64_t at, std::uint64_t end) const {
    using Word = std::conditional_t<sizeof(Stored) == 8, std::uint64_t, std::uint32_t>;
    // Most runs fit one store of this many keys, which spares a branch on their lengths.
    constexpr std::uint64_t at_once = 32 / sizeof(Stored);
    Block<Word> codes;
    Block<Stored> keys;
    for (std::size_t value = std::ranges::upper_bound(ends_, at) - ends_.begin(); at < end; value += block_keys) {
        const std::size_t size = std::min(values_ - value, block_keys);
        std::iota(codes.begin(), codes.begin() + size, static_cast<Word>(least_ + value));
        for (std::size_t i = value; i < listed_.size(); ++i) {
            codes[i - value] = static_cast<Word>(listed_[i]);
        }
        column_.write_keys(codes.data(), size, reinterpret_cast<std::byte*>(keys.data()));
        at = vectorised([to, begin = at, end, size, each = keys.data(), ends = ends_.data() + value] {
            std::uint64_t next = begin;
            for (std::size_t i = 0; i < size; ++i) {
                const std::uint64_t stop = std::min(ends[i], end);
                std::array<Stored, at_once> copies;
                copies.fill(each[i]);
                if (stop + at_once <= end) {
                    do {
                        std::memcpy(to + next * sizeof(Stored), copies.data(), sizeof copies);
                        next += at_once;
                    } while (next < stop);
                }
                for (const Stored key = each[i]; next < stop; ++next) {
                    store_element(to, sizeof key, next, key);
                }
                next = stop;
            }
            return next;
        });
    }
}

void Tally::write_keys(std::byte* to) const {
    Stripes{count_, threads_}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
        with_unsigned(column_.type.bytes, [&](auto stored) { write_between<decltype(stored)>(to, begin, end); });
    });
}

void Tally::place(const Tags& tags) {
    parallel_claims(threads_, parts_, [&](unsigned /*worker*/, std::uint64_t part) {
        // Other threads' counters would share its cache lines.
        std::array<std::uint32_t, spread_values> few;
        std::uint32_t* next = starts_.data() + part * values_;
        if (values_ <= few.size()) {
            std::copy_n(std::exchange(next, few.data()), values_, few.begin());
        }
        const auto place_as = [next, to = tags.to, digits = digits_.as<Digit>(), begin = part_begin(part),
                               end = part_begin(part + 1)](auto stored, auto tag_at) {
#pragma GCC unroll 4
            for (std::uint64_t i = begin; i < end; ++i) {
                store_element(to, sizeof stored, next[digits[i]]++, tag_at(i));
            }
        };
        const auto place_sized = [&](auto stored) {
            tags.from != nullptr
                ? place_as(stored, [from = tags.from](std::uint64_t i) { return load_element(from, sizeof stored, i); })
                : place_as(stored, [base = tags.base](std::uint64_t i) { return base + i; });
        };
        tags.bytes == 4 ? place_sized(std::uint32_t{}) : place_sized(std::uint64_t{});
    });
}

}  // namespace clsort
