#include "host/keys.hpp"

#include <atomic>
#include <new>
#include <optional>

#include "base/error.hpp"
#include "host/gather.hpp"
#include "host/merger.hpp"
#include "host/shared_quicksort.hpp"
#include "host/small_array.hpp"
#include "host/stripes.hpp"
#include "host/tally.hpp"
#include "host/vectors/vectorised.hpp"
#include "host/word_sort.hpp"

namespace clsort {
namespace {

bool are_words(const KeyType& type, const std::byte* keys) {
    return type.bytes >= 4 && (reinterpret_cast<std::uintptr_t>(keys) & (type.bytes - 1)) == 0;
}

bool are_halves(const KeyType& type, const std::byte* keys) {
    return half_loops != nullptr && type.bytes == 2 && reinterpret_cast<std::uintptr_t>(keys) % 2 == 0;
}

template <class Word>
[[gnu::always_inline]] inline void sort_words(const KeyType& type, bool descending, Word* keys, std::uint64_t count) {
    const Coding<Word> coding = coding_of<Word>(type, descending, FloatOrder::total);
    if (count == 2) {
        const Word first = keys[0];
        const Word change = (first ^ keys[1]) & (0 - Word{coding.code(keys[1]) < coding.code(first)});
        keys[0] ^= change;
        keys[1] ^= change;
        return;
    }
    best_sorts_for(count).sort(keys, count, coding);
}

enum class Trend { rising, falling, neither };

/// Equal keys rise.
template <class Word>
Trend trend_of(const KeyColumn& column, std::uint64_t count, unsigned threads) {
    const std::uint64_t first = column.code(0);
    const std::uint64_t last = column.code(count - 1);
    const auto follows = [&](std::uint64_t begin, std::uint64_t size) {
        if (first == last) {
            return column.are_all(column.key(0), begin, size + 1);
        }
        alignas(64) Block<Word> codes;
        column.read_codes(begin, size + 1, codes.data());
        return vectorised([size, at = codes.data(), flip = first < last ? 0 : ~Word{0}] {
            Word breaks = 0;
            for (std::size_t i = 0; i < size; ++i) {
                breaks |= (at[i] ^ flip) > (at[i + 1] ^ flip) ? 1 : 0;
            }
            return breaks == 0;
        });
    };
    std::atomic<bool> holds = follows(0, 16) && follows(count - 17, 16);
    if (holds) {
        const std::uint64_t step = first == last ? 128 * block_keys : block_keys;
        Stripes{count - 1, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            for (; begin < end && holds; begin += step) {
                if (!follows(begin, std::min(end - begin, step))) {
                    holds = false;
                }
            }
        });
    }
    return !holds ? Trend::neither : (first <= last ? Trend::rising : Trend::falling);
}

/// The quicksort can do without any, and a caller may have moved keys already.
template <class Plan>
auto if_memory_allows(Plan plan) -> decltype(plan()) {
    try {
        return plan();
    } catch (const std::bad_alloc&) {
        return std::nullopt;
    } catch (const TooLittleMemory&) {
        return std::nullopt;
    }
}

/// Does the job if the keys are in order or nearly so, or have few values.
template <class Word>
bool sort_by_shortcut(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads, bool wholly) {
    const unsigned bytes = column.type.bytes;
    const unsigned light_threads = std::min(threads, cores_for(count * bytes, 16 * light_grain));
    if (const Trend trend = trend_of<Word>(column, count, light_threads); trend != Trend::neither) {
        if (to != column.keys) {
            copy_bytes(to, column.keys, count * bytes);
        }
        if (trend == Trend::falling) {
            reverse_elements(to, bytes, count, light_threads);
        }
        return true;
    }
    // The wider the vectors, the fewer values a count can afford.
    const std::uint64_t share = wholly ? 32 : (are_halves(column.type, to) && threads <= 8 ? 1 : 4);
    const std::uint64_t most_values = count * share / std::max<std::size_t>(best_sorts().vector_bytes, 32);
    const unsigned counting_threads = std::min(threads, cores_for(count, 1 << 17));
    if (const auto tally = if_memory_allows([&] { return Tally::of(column, count, most_values, counting_threads); })) {
        tally->write_keys(to);
        return true;
    }
    const double sort_cost =
        32.0 * sizeof(Word) / static_cast<double>(std::max<std::size_t>(best_sorts().vector_bytes, 16));
    const auto merger = wholly && to != column.keys && count >= 1024
                            ? if_memory_allows([&] { return Merger::of(column, count, threads, sort_cost); })
                            : std::nullopt;
    if (merger) {
        merger->for_blocks(column, [&](std::uint64_t place, std::span<const std::uint32_t> positions) {
            gather_elements(column.keys, to + place * bytes, bytes, positions);
        });
    }
    return merger.has_value();
}

template <class Word>
void sort_by_quicksort(const KeyColumn& column, std::uint64_t count, Word* to, Places places, unsigned threads) {
    const Coding<Word> coding = coding_of<Word>(column.type, column.descending, column.floats);
    if (static_cast<const void*>(column.keys) != to || coding.changes_keys()) {
        Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            column.read_codes(begin, end - begin, to + begin);
        });
    }
    if (threads > 1) {
        shared_quicksort(to, count, coding, places, threads);
        return;
    }
    places.empty() ? sort_words_here(to, count) : word_loops<Word>().select(to, count, places, 0);
    column.write_keys(to, count, reinterpret_cast<std::byte*>(to));
}

/// All keys but the last are moved to the aligned words within `to`, and sorted there. The last then goes among them.
template <class Word>
void sort_at_odd_address(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads) {
    const std::uint64_t others = count - 1;
    const std::uint64_t last = column.code(others);
    std::byte* const words = to + (sizeof(Word) - reinterpret_cast<std::uintptr_t>(to) % sizeof(Word));
    std::memmove(words, column.keys, others * sizeof(Word));
    const KeyColumn moved = column.at(words);
    sort_by_quicksort(moved, others, reinterpret_cast<Word*>(words), {}, threads);
    const std::uint64_t place = first_where(0, others, [&](std::uint64_t at) { return moved.code(at) > last; });
    std::memmove(to, words, place * sizeof(Word));
    std::memmove(to + (place + 1) * sizeof(Word), words + place * sizeof(Word), (others - place) * sizeof(Word));
    store_element(to, sizeof(Word), place, column.order().key(last));
}

/// Writes the codes to `to`, has sort(codes) work on them, and makes them keys again. Ties keep their bits.
template <class Sort>
void sort_as_halves(const KeyColumn& column, std::uint64_t count, std::byte* to, Sort sort) {
    const auto coding = coding_of<std::uint16_t>(column.type, column.descending, column.floats);
    auto* const words = reinterpret_cast<std::uint16_t*>(to);
    const auto change_each = [=](auto change) {
        vectorised([=] { std::transform(words, words + (coding.changes_keys() ? count : 0), words, change); });
    };
    std::memmove(to, column.keys, count * sizeof *words);
    change_each([coding](std::uint16_t key) { return coding.code(key); });
    sort(words);
    change_each([coding](std::uint16_t code) { return coding.key(code); });
}

template <class Word>
void sort_as_words(const KeyColumn& column, std::uint64_t count, std::byte* to, Places places, unsigned threads) {
    if (are_words(column.type, to)) {
        sort_by_quicksort(column, count, reinterpret_cast<Word*>(to), places, threads);
    } else if (column.type.bytes == sizeof(Word)) {
        sort_at_odd_address<Word>(column, count, to, threads);
    } else if (are_halves(column.type, to) && threads <= (places.empty() ? 2U : 8U)) {
        sort_as_halves(column, count, to, [&](std::uint16_t* codes) {
            places.empty() ? half_loops->sort(codes, count, {}) : half_loops->select(codes, count, places, 0);
        });
    } else {
        // Narrow keys that are too few to be counted.
        SmallArray<Word, batch_words> room{count};
        auto* const codes = reinterpret_cast<std::byte*>(room.data());
        column.read_codes(0, count, room.data());
        sort_by_quicksort({codes, u32}, count, room.data(), places, threads);
        column.write_keys(room.data(), count, to);
    }
}

}  // namespace

void sort_keys(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads, Places places) {
    with_word(column.type, [&](auto word) {
        using Word = decltype(word);
        if (count > 0 && (count <= short_row || !sort_by_shortcut<Word>(column, count, to, threads, places.empty()))) {
            sort_as_words<Word>(column, count, to, places, threads);
        }
    });
}

void sort_key_rows(const KeyColumn& column, std::size_t length, std::size_t rows, std::byte* to, Places places) {
    if (length > 32 && are_halves(column.type, to)) {
        sort_as_halves(column, length * rows, to, [=](std::uint16_t* codes) {
            for (std::size_t row = 0; row < rows; ++row) {
                half_loops->sort(codes + row * length, length, {});
            }
        });
        return;
    }
    with_word(column.type, [&](auto word) {
        using Word = decltype(word);
        alignas(64) std::array<Word, batch_words> codes;
        column.read_codes(0, length * rows, codes.data());
        sort_word_rows(codes.data(), length, rows, places);
        column.write_keys(codes.data(), length * rows, to);
    });
}

void reverse_elements(std::byte* elements, unsigned bytes, std::uint64_t count, unsigned threads) {
    Stripes{count / 2, threads}.each([=](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
        with_unsigned(bytes, [=](auto element) {
            vectorised([=] {
                for (std::uint64_t i = begin; i < end; ++i) {
                    const std::uint64_t early = load_element(elements, sizeof element, i);
                    store_element(elements, sizeof element, i, load_element(elements, sizeof element, count - 1 - i));
                    store_element(elements, sizeof element, count - 1 - i, early);
                }
            });
        });
    });
}

bool sort_few_keys(const KeyType& type, bool descending, std::byte* keys, std::uint64_t count) noexcept {
    if (!are_words(type, keys)) {
        if (count > 1 && count <= short_row) {
            sort_key_rows({keys, type, descending}, count, 1, keys);
        }
        return count <= short_row;
    }
    if (type.bytes == 4) {
        sort_words(type, descending, reinterpret_cast<std::uint32_t*>(keys), count);
    } else {
        sort_words(type, descending, reinterpret_cast<std::uint64_t*>(keys), count);
    }
    return true;
}

}  // namespace clsort
