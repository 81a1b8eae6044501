#include "host/ordering.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "host/marks.hpp"
#include "host/vectors/vectorised.hpp"
#include "host/word_sort.hpp"

namespace clsort {

bool Ordering::suits(std::span<const KeyColumn> columns, std::uint64_t length) {
    // Counting passes take over from there, but waste their digits on a float's exponent.
    const auto is_wide_float = [](const KeyColumn& each) { return each.type.is_float() && each.type.bytes >= 4; };
    return length <= (std::ranges::any_of(columns, is_wide_float) ? 16384U : 2048U);
}

void Ordering::pack_columns(std::uint64_t* packed, std::size_t count) {
    std::fill_n(packed, count, 0);
    unsigned room = 64;
    for (whole_columns_ = 0; whole_columns_ < columns_.size() && room > 0;) {
        const KeyColumn& column = columns_[whole_columns_];
        with_word(column.type, [&](auto word) {
            using Word = decltype(word);
            auto* const codes = reinterpret_cast<Word*>(tickets_.data());
            column.read_codes(begin_, count, codes);
            const Extremes<Word> range = word_loops<Word>().extremes(codes, count, {});
            const auto bits = static_cast<unsigned>(std::bit_width(range.most - range.least));
            const unsigned taken = std::min(bits, room);
            append_codes(packed, codes, count, taken, range.least, bits - taken);
            room -= taken;
            whole_columns_ += taken == bits ? 1 : 0;
        });
    }
}

std::span<const std::uint32_t> Ordering::within_rows(std::size_t length, std::size_t rows) {
    // The product gives a position's row exactly, for the few keys of a batch.
    static_assert(batch_words <= 1 << 10);
    const auto size = static_cast<std::uint32_t>(length);
    vectorised([size, count = rows > 1 ? length * rows : 0, positions = positions_.data()] {
        const std::uint32_t inverse = count > 0 ? (1 << 21) / size + 1 : 0;
        for (std::size_t i = 0; i < count; ++i) {
            positions[i] -= (positions[i] * inverse >> 21) * size;
        }
    });
    return {positions_.data(), length * rows};
}

template <class Word>
void Ordering::settle_ties(const Word* codes, std::size_t length, std::size_t count) {
    const std::uint32_t* const positions = positions_.data();
    const auto ties_with_next = [bits = differences_.data()](std::size_t i) {
        return (bits[i / 64] >> i % 64 & 1) == 0;
    };
    std::size_t settled = 0;
    const auto check = [&](std::size_t at) {
        if (at < settled) {
            return;
        }
        const Word code = codes[positions[at]];
        const Word next = codes[positions[at + 1]];
        if (code < next || (code == next && are_codes_whole())) {
            return;
        }
        const std::size_t row = length == count ? 0 : at / length * length;
        std::size_t first = at;
        while (first > row && ties_with_next(first - 1)) {
            --first;
        }
        bool all_equal = true;
        for (settled = first + 1; settled < row + length && ties_with_next(settled - 1); ++settled) {
            all_equal &= codes[positions[settled]] == codes[positions[first]];
        }
        if (!all_equal && settled - first == 2) {
            std::swap(positions_.data()[first], positions_.data()[first + (code > next && at + 1 < settled ? 1 : 0)]);
        } else if (settled - first > 1) {
            settle(first, settled, all_equal ? whole_columns_ : 0);
        }
    };
    for (std::size_t word = 0; word < mark_words(count - 1); ++word) {
        for_marks(~differences_.data()[word] & marks_in(word, count - 1), 64 * word, check);
    }
}

template <class Ticket, class Word>
void Ordering::sort_tickets(Ticket* tickets, const Word* codes, Extremes<Word> range, std::size_t length,
                            std::size_t rows) {
    const std::size_t count = length * rows;
    const unsigned low_bits = position_bits_;
    const unsigned room = 8 * sizeof(Ticket) - low_bits;
    const unsigned dropped = std::max(static_cast<unsigned>(std::bit_width(range.most - range.least)), room) - room;
    vectorised([=] {
        for (Ticket i = 0; i < static_cast<Ticket>(count); ++i) {
            tickets[i] = static_cast<Ticket>((codes[i] - range.least) >> dropped) << low_bits | i;
        }
    });
    best_sorts_for(count).template of<Ticket>().sort_rows(tickets, length, rows);

    const Ticket position = (Ticket{1} << low_bits) - 1;
    const bool may_tie = dropped > 0 || !are_codes_whole();
    word_loops<Ticket>().mark_changes(tickets, may_tie ? count - 1 : 0, position, differences_.data());
    vectorised([=, positions = positions_.data()] {
        for (std::size_t i = 0; i < count; ++i) {
            positions[i] = static_cast<std::uint32_t>((sizeof(Ticket) == 4 ? positions[i] : tickets[i]) & position);
        }
    });
    if (may_tie) {
        settle_ties(codes, length, count);
    }
}

template <class Word>
void Ordering::order(const Word* codes, std::size_t length, std::size_t rows) {
    if (length == 1 || (are_codes_whole() && are_rows_sorted(codes, length, rows))) {
        std::iota(positions_.data(), positions_.data() + length * rows, 0U);
        return;
    }
    // Narrow tickets sort twice as fast. They serve if they tell most of a row's keys apart, even if those are floats
    // with only a few exponents.
    const Extremes<Word> range = word_loops<Word>().extremes(codes, length * rows, {});
    const KeyType type = columns_.front().type;
    const unsigned exponent_bits = type.is_float() ? type.bits() - type.mantissa_bits - 3 : 0;
    const unsigned idle_bits = columns_.size() > 1 ? 32 : exponent_bits;
    const auto wanted_bits = std::min<unsigned>(static_cast<unsigned>(std::bit_width(range.most - range.least)),
                                                static_cast<unsigned>(std::bit_width(length)) + idle_bits + 2);
    if (wanted_bits + position_bits_ <= 32) {
        sort_tickets(positions_.data(), codes, range, length, rows);
    } else {
        sort_tickets(tickets_.data(), codes, range, length, rows);
    }
}

std::span<const std::uint32_t> Ordering::of(std::uint64_t begin, std::size_t length, std::size_t rows) {
    const std::size_t count = length * rows;
    begin_ = begin;
    position_bits_ = static_cast<unsigned>(std::bit_width(count - 1));
    positions_.make(count);
    tickets_.make(count);
    differences_.make(mark_words(count));
    if (columns_.size() > 1) {
        pack_columns(codes_.make(count), count);
        order(codes_.data(), length, rows);
        return {positions_.data(), count};
    }
    with_word(columns_.front().type, [&](auto word) {
        auto* const codes = reinterpret_cast<decltype(word)*>(codes_.make(count));
        columns_.front().read_codes(begin, count, codes);
        order(codes, length, rows);
    });
    return {positions_.data(), count};
}

/// For positions that tie in the columns before this one.
void Ordering::settle(std::size_t first, std::size_t end, std::size_t column) {
    if (column == columns_.size()) {
        return;
    }
    const std::span tickets{tickets_.data(), end - first};
    spare_.make(tickets.size());
    std::copy_n(positions_.data() + first, tickets.size(), tickets.begin());
    refine(tickets, column);
    std::ranges::transform(tickets, positions_.data() + first, [bits = position_bits_](std::uint64_t ticket) {
        return static_cast<std::uint32_t>(ticket & ((std::uint64_t{1} << bits) - 1));
    });
}

// NOLINTNEXTLINE(misc-no-recursion): each call settles 16 bits or more, or a column.
void Ordering::refine(std::span<std::uint64_t> tickets, std::size_t column) {
    const unsigned low_bits = position_bits_;
    const std::uint64_t position = (std::uint64_t{1} << low_bits) - 1;
    auto* const codes = spare_.data();
    std::uint64_t least = 0;
    std::uint64_t most = 0;
    // Columns in which they all tie need no sort.
    for (; column < columns_.size(); ++column) {
        least = ~std::uint64_t{0};
        most = 0;
        with_key_reader(columns_[column], [&, keys = columns_[column].keys, begin = begin_](auto code_at) {
            for (std::size_t i = 0; i < tickets.size(); ++i) {
                codes[i] = code_at(keys, begin + (tickets[i] & position));
                least = std::min(least, codes[i]);
                most = std::max(most, codes[i]);
            }
        });
        if (least < most) {
            break;
        }
    }
    const unsigned dropped = std::max(static_cast<unsigned>(std::bit_width(most - least)) + low_bits, 64U) - 64;
    for (std::size_t i = 0; i < tickets.size(); ++i) {
        tickets[i] = (codes[i] - least) >> dropped << low_bits | (tickets[i] & position);
    }
    best_sorts_for(tickets.size()).sort(tickets.data(), tickets.size());

    const std::size_t next = dropped > 0 ? column : column + 1;
    for (std::size_t first = 0, end = 1; next < columns_.size() && first < tickets.size(); first = end++) {
        while (end < tickets.size() && (tickets[end] ^ tickets[first]) <= position) {
            ++end;
        }
        if (end - first > 1) {
            refine(tickets.subspan(first, end - first), next);
        }
    }
}

}  // namespace clsort
