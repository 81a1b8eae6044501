#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "host/column.hpp"
#include "host/small_array.hpp"

namespace clsort {

/// Finds stable orders of short rows on the calling thread. It sorts tickets: words that hold as many of a key's
/// leading bits as fit above its position. Tickets that tie are made again from the bits that follow, or from the next
/// column.
class Ordering {
public:
    /// Each column orders what those before it leave tied. They must outlast this.
    explicit Ordering(std::span<const KeyColumn> columns) : columns_{columns} {}

    /// Whether tickets are the quickest way for one thread to order a row of this length.
    static bool suits(std::span<const KeyColumn> columns, std::uint64_t length);

    /// The positions of each row's keys in sorted order, all counted from `begin`. They last until the next call.
    /// Several rows have at most `batch_words` keys in all.
    std::span<const std::uint32_t> of(std::uint64_t begin, std::size_t length, std::size_t rows = 1);

    /// The same order, with each position counted from the start of its row.
    std::span<const std::uint32_t> within_rows(std::size_t length, std::size_t rows);

private:
    static constexpr std::size_t few = 256;

    [[nodiscard]] bool are_codes_whole() const { return whole_columns_ == columns_.size(); }

    /// Makes one code of as many leading bits of all the columns as fit.
    void pack_columns(std::uint64_t* packed, std::size_t count);
    template <class Word>
    void order(const Word* codes, std::size_t length, std::size_t rows);
    template <class Ticket, class Word>
    void sort_tickets(Ticket* tickets, const Word* codes, Extremes<Word> range, std::size_t length, std::size_t rows);
    template <class Word>
    void settle_ties(const Word* codes, std::size_t length, std::size_t count);
    void settle(std::size_t first, std::size_t end, std::size_t column);
    void refine(std::span<std::uint64_t> tickets, std::size_t column);

    std::span<const KeyColumn> columns_;
    SmallArray<std::uint64_t, few> codes_, tickets_, spare_;
    SmallArray<std::uint32_t, few> positions_;
    SmallArray<std::uint64_t, batch_words / 64> differences_;  ///< Marks each ticket that does not tie with the next.
    std::uint64_t begin_ = 0;
    unsigned position_bits_ = 0;
    std::size_t whole_columns_ = 1;  ///< Those of which the codes have every bit.
};

}  // namespace clsort
