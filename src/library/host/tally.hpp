#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/column.hpp"
#include "host/tags.hpp"

namespace clsort {

/// A sort by counting, for keys whose codes lie close together. A key's digit is its code less the least. For the
/// order of keys with very few values, it may instead be its code's place among those.
class Tally {
public:
    /// Nothing if the codes span more than `most_values`, or than 2^16. A glance at a few keys mostly shows that.
    static std::optional<Tally> of(const KeyColumn& column, std::uint64_t count, std::uint64_t most_values,
                                   unsigned threads, bool keeps_digits = false);

    /// One that can place(), for fewer than 2^32 keys.
    static std::optional<Tally> with_digits(const KeyColumn& column, std::uint64_t count, std::uint64_t most_values,
                                            unsigned threads) {
        return of(column, count, most_values, threads, true);
    }

    void write_keys(std::byte* to) const;

    /// Writes the tags in the stable order of the keys. It can do so once, and not in place.
    void place(const Tags& tags);

private:
    Tally(const KeyColumn& column, std::uint64_t count, Extremes<std::uint64_t> range, unsigned threads);

    /// Nothing unless a sample has a few values, and the keys have no others.
    static std::optional<Tally> by_listed_values(const KeyColumn& column, std::uint64_t count, unsigned threads);

    template <class Word>
    std::optional<Extremes<std::uint32_t>> read_digits(std::uint64_t first, std::size_t size,
                                                       std::uint16_t* digits) const;
    [[nodiscard]] std::uint64_t part_begin(std::uint64_t part) const { return count_ * part / parts_; }
    /// Returns false if a key lies outside the range.
    template <class Word>
    bool count_all(bool keeps_digits);
    template <class Word>
    void count_part(std::uint64_t part, std::atomic<bool>& all_fit);
    template <class Stored>
    void write_between(std::byte* to, std::uint64_t at, std::uint64_t end) const;

    KeyColumn column_;
    std::uint64_t count_, least_;
    std::size_t values_;
    std::vector<std::uint64_t> listed_;  ///< The code of each digit, unless those follow from the least.
    unsigned threads_;
    std::uint64_t parts_;  ///< Each has fewer than 2^32 keys.
    /// For each part of the keys and each digit, how many it has, and then where they go.
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint64_t> ends_;  ///< Of each digit's keys.
    HostArray digits_;                 ///< A copy that no other thread can change between counting and placing.
};

}  // namespace clsort
