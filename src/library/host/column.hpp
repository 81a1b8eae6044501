// An array of keys of any type in host memory, read as codes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "base/host_array.hpp"
#include "base/key_type.hpp"
#include "host/vectors/vectorised.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// The keys that are read at a time. Their codes stay in the first-level cache.
inline constexpr std::size_t block_keys = 256;

/// After a whole block of an array, or one key more, asks for the next, which then arrives while this one is worked on.
[[gnu::always_inline]] inline void prefetch_next_block(const std::byte* block, std::size_t count, unsigned bytes) {
    os::prefetch(block, std::ptrdiff_t{block_keys} * bytes,
                 count == block_keys || count == block_keys + 1 ? block_keys * bytes : 0);
}

template <class Word>
using Block = std::array<Word, block_keys + vector_slack>;

/// For keys at the top of a word.
template <class Word>
[[gnu::always_inline]] inline Coding<Word> coding_of(const KeyType& type, bool descending, FloatOrder floats) {
    const unsigned shift = 8 * sizeof(Word) - type.bits();
    const auto mantissa = static_cast<Word>(type.mantissa_mask() << shift);
    if (floats != FloatOrder::total && type.is_float()) {
        return {0, mantissa, descending ? Coding<Word>::sign : Word{0}};
    }
    return {static_cast<Word>(KeyOrder{type, descending}.flip() << shift), mantissa};
}

/// The keys need no alignment. A `Word` has 8 bytes for keys of 8 bytes, and 4 for any others.
struct KeyColumn {
    const std::byte* keys;
    KeyType type;
    bool descending = false;
    FloatOrder floats = FloatOrder::total;

    [[nodiscard]] KeyOrder order() const { return {type, descending, floats}; }
    /// Whether keys with different bits may be equal.
    [[nodiscard]] bool has_ties() const {
        return type.is_float() && (floats == FloatOrder::numpy || floats == FloatOrder::numpy_lossy);
    }
    /// Other keys of the same kind.
    [[nodiscard]] KeyColumn at(const std::byte* others) const { return {others, type, descending, floats}; }
    [[nodiscard]] KeyColumn from(std::uint64_t begin) const { return at(keys + begin * type.bytes); }
    [[nodiscard]] std::uint64_t key(std::uint64_t index) const { return load_element(keys, type.bytes, index); }
    [[nodiscard]] std::uint64_t code(std::uint64_t index) const { return order().code(key(index)); }

    template <class Word>
    void read_codes(std::uint64_t begin, std::size_t count, Word* codes) const {
        prefetch_next_block(keys + begin * type.bytes, count, type.bytes);
        word_loops<Word>().encode(keys + begin * type.bytes, type.bytes, codes, count,
                                  coding_of<Word>(type, descending, floats), has_ties());
    }

    /// Writes the keys that have these codes to another array of this type, or over the codes if they fill a word.
    template <class Word>
    void write_keys(const Word* codes, std::size_t count, std::byte* to) const {
        prefetch_next_block(to, count, type.bytes);
        word_loops<Word>().decode(codes, count, coding_of<Word>(type, descending, floats), to, type.bytes);
    }

    /// Whether each of some keys has these very bits.
    [[nodiscard]] bool are_all(std::uint64_t bits, std::uint64_t begin, std::uint64_t count) const {
        return with_unsigned(type.bytes, [&](auto zero) {
            using Stored = decltype(zero);
            const std::byte* const first = from(begin).keys;
            // Loads that cross lines of the cache take twice as long.
            const auto head =
                std::min<std::uint64_t>((0 - reinterpret_cast<std::uintptr_t>(first)) % 64 / sizeof zero, count);
            return vectorised([=, own = Elements<Stored>{first}] {
                Stored differences = 0;
                for (const auto& [start, end] : {std::pair{std::uint64_t{0}, head}, {head, count}}) {
#pragma GCC unroll 4
                    for (std::uint64_t i = start; i < end; ++i) {
                        differences |= static_cast<Stored>(own[i] ^ static_cast<Stored>(bits));
                    }
                }
                return differences == 0;
            });
        });
    }

    /// Sets the bit of each of `count` keys that comes after the next in the order. So it reads one more.
    template <class Word>
    void mark_falls(std::uint64_t begin, std::uint64_t count, std::uint64_t* bits) const {
        alignas(64) Block<Word> codes;
        for (std::uint64_t at = 0; at < count; at += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(count - at, block_keys);
            read_codes(begin + at, size + 1, codes.data());
            word_loops<Word>().mark_falls(codes.data(), size, bits + at / 64);
        }
    }

    /// Calls visit(first, codes, size) for each block of [begin, end).
    template <class Word, class Visit>
    void for_blocks(std::uint64_t begin, std::uint64_t end, Visit visit) const {
        alignas(64) Block<Word> codes;
        for (; begin < end; begin += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys);
            read_codes(begin, size, codes.data());
            visit(begin, codes.data(), size);
        }
    }
};

/// Shifts `bits` of each code into a word from below: those of its distance from `least`, without the `dropped` lowest.
template <class Word, class Code>
void append_codes(Word* words, const Code* codes, std::size_t count, unsigned bits, Code least = 0,
                  unsigned dropped = 0) {
    vectorised([=] {
        for (std::size_t i = 0; i < count; ++i) {
            words[i] = static_cast<Word>(words[i] << bits % (8 * sizeof(Word)) | (codes[i] - least) >> dropped);
        }
    });
}

/// Calls visit(Word{}) for the word that holds a code of this type.
template <class Visit>
auto with_word(const KeyType& type, Visit visit) {
    return type.bytes == 8 ? visit(std::uint64_t{}) : visit(std::uint32_t{});
}

/// Calls visit(reader), where reader(keys, index) is a word that compares as the code of such a key does. It is quicker
/// for one key than code(), and has no branch.
template <class Visit>
auto with_key_reader(const KeyColumn& column, Visit visit) {
    return with_unsigned(column.type.bytes, [&](auto stored) {
        using Word = std::conditional_t<sizeof stored == 8, std::uint64_t, std::uint32_t>;
        static constexpr auto load = [](const std::byte* keys, std::uint64_t index) {
            return Word{Elements<decltype(stored)>{keys}[index]} << 8 * (sizeof(Word) - sizeof(decltype(stored)));
        };
        const Coding<Word> coding = coding_of<Word>(column.type, column.descending, column.floats);
        if constexpr (sizeof stored > 1) {
            constexpr Word sign = Coding<Word>::sign;
            if (column.has_ties()) {
                // The magnitude with its sign makes the zeros equal.
                return visit([coding](const std::byte* keys, std::uint64_t index) -> Word {
                    const Word magnitude = load(keys, index) & ~sign;
                    const Word negative = 0 - (load(keys, index) ^ coding.negation) / sign;
                    const Word nan = 0 - static_cast<Word>(magnitude > sign - 1 - coding.mantissa);
                    return (sign + ((magnitude ^ negative) - negative)) | nan;
                });
            }
            if (column.type.is_float()) {
                return visit([coding](const std::byte* keys, std::uint64_t at) { return coding.code(load(keys, at)); });
            }
        }
        return visit([flip = coding.flip](const std::byte* keys, std::uint64_t at) { return load(keys, at) ^ flip; });
    });
}

}  // namespace clsort
