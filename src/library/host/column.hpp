// An array of keys of any type in host memory, read as codes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

#include "base/host_array.hpp"
#include "base/key_type.hpp"
#include "host/vectors/words.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// The keys that are read at a time. Their codes stay in the first-level cache.
inline constexpr std::size_t block_keys = 256;

/// After a whole block of an array, asks for the next, which then arrives while this one is worked on.
[[gnu::always_inline]] inline void prefetch_next_block(const std::byte* block, std::size_t count, unsigned bytes) {
    os::prefetch(block, std::ptrdiff_t{block_keys} * bytes, count == block_keys ? block_keys * bytes : 0);
}

template <class Word>
using Block = std::array<Word, block_keys + vector_slack>;

template <class Word>
[[gnu::always_inline]] inline Coding<Word> coding_of(const KeyType& type, bool descending, FloatOrder floats) {
    const auto mantissa = static_cast<Word>(type.mantissa_mask());
    if (floats != FloatOrder::total && type.is_float()) {
        return {0, mantissa, descending ? Coding<Word>::sign : 0};
    }
    return {static_cast<Word>(KeyOrder{type, descending}.flip()), mantissa};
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
        if (type.bytes == sizeof(Word)) {
            word_loops<Word>().encode(keys + begin * sizeof(Word), codes, count,
                                      coding_of<Word>(type, descending, floats), has_ties());
            return;
        }
        const auto read = [&, order = order(), from = keys](auto stored) {
            for (std::size_t i = 0; i < count; ++i) {
                codes[i] = static_cast<Word>(order.code(load_element(from, sizeof stored, begin + i)));
            }
        };
        type.bytes == 1 ? read(std::uint8_t{}) : read(std::uint16_t{});
    }

    /// Writes the keys that have these codes to another array of this type. It overwrites the codes.
    template <class Word>
    void write_keys(Word* codes, std::size_t count, std::byte* to) const {
        prefetch_next_block(to, count, type.bytes);
        if (type.bytes == sizeof(Word)) {
            word_loops<Word>().decode(codes, count, coding_of<Word>(type, descending, floats));
            std::memmove(to, codes, count * sizeof(Word));
            return;
        }
        const auto write = [&, order = order()](auto stored) {
            for (std::size_t i = 0; i < count; ++i) {
                store_element(to, sizeof stored, i, order.key(codes[i]));
            }
        };
        type.bytes == 1 ? write(std::uint8_t{}) : write(std::uint16_t{});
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

/// Calls visit(Word{}) for the word that holds a code of this type.
template <class Visit>
auto with_word(const KeyType& type, Visit visit) {
    return type.bytes == 8 ? visit(std::uint64_t{}) : visit(std::uint32_t{});
}

}  // namespace clsort
