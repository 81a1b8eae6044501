// Searches in long texts, eight bytes at a time.
#pragma once

#include <bit>
#include <cstring>

#include "os/file.hpp"

namespace clsort {

inline std::uint64_t load_word(const char* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
}

/// The high bit of each of a word's bytes that is the wanted one.
inline std::uint64_t matching_bytes(std::uint64_t word, char wanted) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    constexpr std::uint64_t lows = ones * 0x7F;
    word ^= ones * static_cast<unsigned char>(wanted);
    return ~(((word & lows) + lows) | word | lows);
}

/// The first position from `at` on that holds one of the characters, or else the end.
template <class... Chars>
[[gnu::always_inline]] inline std::size_t find_any(std::string_view text, std::size_t at, Chars... wanted) {
    // Unlike matching_bytes(), this is right only up to the first match.
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto zero_bytes = [](std::uint64_t word) { return (word - ones) & ~word & ones << 7; };
    for (; at + 8 <= text.size(); at += 8) {
        const std::uint64_t word = load_word(text.data() + at);
        if (const std::uint64_t hits = (zero_bytes(word ^ ones * static_cast<unsigned char>(wanted)) | ...)) {
            return at + std::countr_zero(hits) / 8;
        }
    }
    while (at < text.size() && ((text[at] != wanted) && ...)) {
        ++at;
    }
    return at;
}

/// Sums of one byte let the compiler use whole vectors.
inline std::size_t count_bytes(std::string_view text, char wanted) {
    constexpr std::size_t block = 192;
    std::size_t count = 0;
    for (std::size_t at = 0; at < text.size(); at += block) {
        std::uint8_t few = 0;
        for (const char c : text.substr(at, block)) {
            few = static_cast<std::uint8_t>(few + (c == wanted ? 1 : 0));
        }
        count += few;
    }
    return count;
}

/// One cell of a record, empty if there are too few, and how many there are: 0 if a delimiter may lie within quotes.
/// Memory can be read up to `readable`.
inline std::pair<std::string_view, std::size_t> find_plain_cell(std::string_view record, char delimiter,
                                                                std::optional<char> quote, std::size_t column,
                                                                const char* readable) {
    std::uint64_t quotes = 0;  // Each byte counts those up to its place.
    std::size_t begin = column == 0 ? 0 : record.size();
    std::size_t end = record.size();
    std::size_t passed = 0;
    for (std::size_t at = 0; at < record.size(); at += 8) {
        const std::size_t left = record.size() - at;
        std::uint64_t word = 0;
        if (readable - (record.data() + at) >= 8) {
            word = load_word(record.data() + at);
        } else {
            std::memcpy(&word, record.data() + at, left);
        }
        std::uint64_t hits =
            matching_bytes(word, delimiter) & (left < 8 ? (std::uint64_t{1} << 8 * left) - 1 : ~std::uint64_t{0});
        quotes = quote ? ((matching_bytes(word, *quote) >> 7) + (quotes >> 56 & 1)) * 0x0101010101010101 : 0;
        if ((quotes << 7 & hits) != 0) {
            return {};
        }
        for (; hits != 0; hits &= hits - 1, ++passed) {
            const std::size_t found = at + std::countr_zero(hits) / 8;
            end = passed == column ? found : end;
            begin = passed + 1 == column ? found + 1 : begin;
        }
    }
    return {{record.data() + begin, end - begin}, passed + 1};
}

/// Follows a search that may go far through a text. If that is a mapped file, the pages behind it take no memory.
class Trail {
public:
    static constexpr std::size_t step = 1 << 18;

    Trail(std::string_view text, std::size_t start) : text_{text}, released_{start} {}

    void reach(std::size_t at) {
        // A read may bring back this much of what lies before it.
        constexpr std::size_t large_page = 2 << 20;
        if (at >= released_ + step) {
            os::Mapping::release_if_mapped(text_.substr(0, at).substr(released_ - std::min(released_, large_page)));
            released_ = at;
        }
    }

private:
    std::string_view text_;
    std::size_t released_;
};

}  // namespace clsort
