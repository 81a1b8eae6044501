// Two ways to choose buckets of about equal size from a sorted sample. Each has count(), and find() for the buckets of
// some codes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "host/vectors/words.hpp"

namespace clsort {

/// The quicker way, for codes that do not cluster much. The sample's range is cut into equal cells. Sparse cells share
/// a bucket, and a dense one has one or several of its own.
template <class Word>
class CellPlan {
public:
    CellPlan(std::span<const Word> sample, std::size_t wanted)
        // Codes beyond the range go with its ends. One more at each end keeps those from a common key's bucket.
        : range_{sample.front() - (sample.front() > 0), sample.back() + (sample.back() < ~Word{0})},
          shift_{static_cast<unsigned>(std::bit_width((range_.most - range_.least) >> cell_bits))},
          cells_(((range_.most - range_.least) >> shift_) + 1) {
        for (const Word code : sample) {
            ++cells_[(code - range_.least) >> shift_];
        }
        const std::size_t share = std::max<std::size_t>(sample.size() / wanted, 1);
        std::size_t in_bucket = 0;
        bool open = false;
        for (std::uint32_t& cell : cells_) {
            const std::uint32_t drawn = cell;
            const unsigned cut_bits = std::min(static_cast<unsigned>(std::bit_width(drawn * 2 / (3 * share))), shift_);
            if (!open || drawn >= share || in_bucket + drawn > share + share / 4) {
                count_ += 1U << cut_bits;
                in_bucket = 0;
            }
            cell = (count_ - (1U << cut_bits)) << 8 | (shift_ - cut_bits);
            in_bucket += drawn;
            open = drawn < share;
        }
    }

    [[nodiscard]] std::size_t count() const { return count_; }

    void find(const Word* codes, std::size_t size, BucketNumber* buckets) const {
        word_loops<Word>().find_buckets(codes, size, {range_, shift_, cells_.data()}, buckets);
    }

    /// How much of the sample lies in buckets that hold more of it than `most`, and not just one value.
    [[nodiscard]] std::size_t left_crowded(std::span<const Word> sample, std::size_t most) const {
        std::vector<BucketNumber> buckets(sample.size());
        find(sample.data(), sample.size(), buckets.data());
        std::size_t crowded = 0;
        for (std::size_t first = 0, end = 1; first < sample.size(); first = end++) {
            while (end < sample.size() && buckets[end] == buckets[first]) {
                ++end;
            }
            crowded += end - first > most && sample[first] != sample[end - 1] ? end - first : 0;
        }
        return crowded;
    }

private:
    static constexpr unsigned cell_bits = 12;

    Extremes<Word> range_;
    unsigned shift_;
    std::vector<std::uint32_t> cells_;
    std::uint32_t count_ = 0;
};

/// Whatever the sample, the codes in a bucket of a SplitterPlan span this many bits fewer than those of its range.
inline constexpr unsigned bits_settled_by_splitters = 5;

/// The way for any codes: a search among splitters from the sample. A common key gets a bucket of its own.
template <class Word>
class SplitterPlan {
public:
    SplitterPlan(std::span<const Word> sample, std::size_t wanted, Extremes<Word> range) {
        // Each is the least code of a bucket. The first are spaced evenly, and owe nothing to luck.
        std::vector<Word> splitters;
        const Word span = range.most - range.least;
        const auto shift = static_cast<unsigned>(std::bit_width(span >> bits_settled_by_splitters));
        for (Word step = 1; step <= span >> shift; ++step) {
            splitters.push_back(range.least + (step << shift));
        }
        depth_ = static_cast<unsigned>(std::bit_width(splitters.size() + wanted * 3 / 4));
        const std::size_t leaves = std::size_t{1} << depth_;
        const std::size_t parts = std::min(leaves - splitters.size(), wanted);
        for (std::size_t part = 1; part < parts; ++part) {
            const Word code = sample[sample.size() * part / parts];
            const bool repeats = part > 1 && code == sample[sample.size() * (part - 1) / parts];
            splitters.push_back(repeats && code < ~Word{0} ? code + 1 : code);
        }
        std::ranges::sort(splitters);
        splitters.resize(leaves - 1, ~Word{0});
        // Node n has the children 2n and 2n + 1.
        tree_.resize(leaves);
        for (std::size_t node = 1; node < leaves; ++node) {
            const std::size_t row = std::bit_floor(node);
            tree_[node] = splitters[(2 * (node - row) + 1) * (leaves / row / 2) - 1];
        }
    }

    [[nodiscard]] std::size_t count() const { return tree_.size(); }

    void find(const Word* codes, std::size_t size, BucketNumber* buckets) const {
        constexpr std::size_t together = 8;
        std::size_t at = 0;
        for (; at + together <= size; at += together) {
            search<together>(codes + at, buckets + at);
        }
        for (; at < size; ++at) {
            search<1>(codes + at, buckets + at);
        }
    }

private:
    /// Searches side by side overlap their waits.
    template <std::size_t size>
    void search(const Word* codes, BucketNumber* buckets) const {
        std::array<std::size_t, size> nodes;
        nodes.fill(1);
        for (unsigned step = 0; step < depth_; ++step) {
#pragma GCC unroll 8
            for (std::size_t i = 0; i < size; ++i) {
                nodes[i] += nodes[i] + (codes[i] >= tree_[nodes[i]] ? 1 : 0);
            }
        }
        for (std::size_t i = 0; i < size; ++i) {
            buckets[i] = static_cast<BucketNumber>(nodes[i] - tree_.size());
        }
    }

    unsigned depth_;
    std::vector<Word> tree_;
};

}  // namespace clsort
