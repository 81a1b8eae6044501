// How the host's jobs share a range among threads, and sample it.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "host/vectors/words.hpp"

namespace clsort {

/// How many keys are worth a thread, if they are to be sorted.
inline constexpr std::uint64_t sort_grain = 1 << 15;

/// Rows up to this long are simply sorted, several at a time. A look at their keys would cost more than it saves.
inline constexpr std::uint64_t short_row = 256;

/// Equal parts of a range. There are a few for each thread, so that one that starts late holds up no other.
class Stripes {
public:
    Stripes(std::uint64_t size, unsigned threads)
        : size_{size}, threads_{threads}, count_{threads > 1 ? 4 * threads : 1} {}

    [[nodiscard]] unsigned count() const { return count_; }
    [[nodiscard]] std::uint64_t begin(std::uint64_t stripe) const {
        return count_ == 1 ? size_ * stripe : size_ * stripe / count_;
    }

    /// Calls visit(stripe, begin, end) for each, on all the threads.
    template <class Visit>
    void each(Visit visit) const {
        if (count_ == 1) {
            visit(std::uint64_t{0}, std::uint64_t{0}, size_);
            return;
        }
        parallel_claims(threads_, count_, [&](unsigned /*worker*/, std::uint64_t stripe) {
            visit(stripe, begin(stripe), begin(stripe + 1));
        });
    }

private:
    std::uint64_t size_;
    unsigned threads_;
    unsigned count_;
};

/// The sorted values of code_at(index) at rising places spread over [0, count). The places differ from call to call, so
/// that no input is always slow. They decide speed only.
template <class Word, class CodeAt>
void draw_sorted_sample(std::span<Word> sample, std::uint64_t count, CodeAt code_at) {
    const auto seed = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    const double step = static_cast<double>(count) / static_cast<double>(sample.size());
    for (std::size_t i = 0; i < sample.size(); ++i) {
        const double place = static_cast<double>(i) + static_cast<double>(mix_bits(seed + i) >> 32) * 0x1p-32;
        sample[i] = static_cast<Word>(code_at(std::min(static_cast<std::uint64_t>(place * step), count - 1)));
    }
    best_sorts_for(sample.size()).sort(sample.data(), sample.size());
}

template <class Word, class CodeAt>
std::vector<Word> sorted_sample(std::uint64_t count, std::size_t size, CodeAt code_at) {
    std::vector<Word> sample(size);
    draw_sorted_sample<Word>(sample, count, code_at);
    return sample;
}

}  // namespace clsort
