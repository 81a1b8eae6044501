#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "host/vectors/words.hpp"

namespace clsort {

/// Chooses buckets of about equal size from a sorted sample. Sparse cells share a bucket, and a dense one is cut into
/// several. A bucket of several cells holds only a small share of the sample, and any other spans few values.
template <class Word>
class BucketPlan {
public:
    BucketPlan(std::span<const Word> sample, Extremes<Word> range, std::size_t wanted) {
        constexpr unsigned cell_bits = 12;
        const auto shift = static_cast<unsigned>(std::bit_width((range.most - range.least) >> cell_bits));
        cells_.resize(((range.most - range.least) >> shift) + 1);
        for (const Word rank : sample) {
            ++cells_[(rank - range.least) >> shift];
        }
        const std::size_t share = std::max<std::size_t>(sample.size() / wanted, 1);
        std::size_t in_bucket = 0;
        for (std::uint32_t& cell : cells_) {
            const std::uint32_t drawn = cell;
            if (in_bucket > 0 && in_bucket + drawn > share + share / 4) {
                ++last_;
                in_bucket = 0;
            }
            const unsigned cut_bits = std::min(static_cast<unsigned>(std::bit_width(drawn * 2 / (3 * share))), shift);
            cell = last_ << 8 | (shift - cut_bits);
            in_bucket += drawn;
            if (drawn >= share) {
                last_ += 1U << cut_bits;
                in_bucket = 0;
            }
        }
        map_ = {range, shift, cells_.data()};
    }
    BucketPlan(const BucketPlan&) = delete;
    BucketPlan& operator=(const BucketPlan&) = delete;
    ~BucketPlan() = default;

    [[nodiscard]] std::size_t count() const { return last_ + 1; }
    [[nodiscard]] const BucketMap<Word>& map() const { return map_; }

private:
    std::vector<std::uint32_t> cells_;
    std::uint32_t last_ = 0;
    BucketMap<Word> map_{};
};

}  // namespace clsort
