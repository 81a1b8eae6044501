#include "host/keys.hpp"

#include <atomic>
#include <numeric>

#include "host/shared_quicksort.hpp"
#include "host/stripes.hpp"
#include "host/word_sort.hpp"

namespace clsort {
namespace {

bool are_words(const KeyType& type, const std::byte* keys) {
    return type.bytes >= 4 && (reinterpret_cast<std::uintptr_t>(keys) & (type.bytes - 1)) == 0;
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

/// Counts each possible key, and writes that many of it.
template <class Stored>
void sort_by_counting(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads) {
    constexpr std::size_t possible = std::size_t{1} << 8 * sizeof(Stored);
    // Neighbouring keys count in different tables, so that equal ones do not wait for each other.
    constexpr std::size_t tables = sizeof(Stored) == 1 ? 4 : 1;
    std::vector<std::uint64_t> counts(threads * tables * possible);
    parallel_tasks(threads, [&, keys = column.keys](unsigned thread) {
        std::uint64_t* const mine = counts.data() + thread * tables * possible;
#pragma GCC unroll 4
        for (std::uint64_t i = count * thread / threads, end = count * (thread + 1) / threads; i < end; ++i) {
            ++mine[i % tables * possible + load_element(keys, sizeof(Stored), i)];
        }
    });
    const KeyOrder order = column.order();
    std::vector<std::uint64_t> starts(possible + 1);
    for (std::size_t i = 0; i < counts.size(); ++i) {
        counts[i % possible] += i < possible ? 0 : counts[i];
    }
    for (std::size_t key = 0; key < possible; ++key) {
        starts[order.code(key) + 1] += counts[key];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Stripes{count, threads}.each([&, to](std::uint64_t /*stripe*/, std::uint64_t at, std::uint64_t end) {
        for (auto next = std::ranges::upper_bound(starts, at); at < end; ++next) {
            const std::uint64_t key = order.key(next - starts.begin() - 1);
            for (const std::uint64_t stop = std::min(*next, end); at < stop; ++at) {
                store_element(to, sizeof(Stored), at, key);
            }
        }
    });
}

/// Writes the codes, and reverses them if they fall throughout. Returns whether they are then in order.
template <class Word>
bool read_all_codes(const KeyColumn& column, std::uint64_t count, Word* codes, unsigned threads) {
    const Stripes stripes{count, threads};
    if (static_cast<const void*>(column.keys) != codes ||
        coding_of<Word>(column.type, column.descending, column.floats).changes_keys()) {
        stripes.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            column.read_codes(begin, end - begin, codes + begin);
        });
    }
    const auto all_follow = [&](auto less) {
        std::atomic<bool> holds = std::is_sorted(codes, codes + std::min<std::uint64_t>(count, 64), less);
        if (holds) {
            stripes.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
                if (holds && !std::is_sorted(codes + begin, codes + std::min(end + 1, count), less)) {
                    holds = false;
                }
            });
        }
        return holds.load();
    };
    if (all_follow(std::less{})) {
        return true;
    }
    if (!all_follow(std::greater{})) {
        return false;
    }
    reverse_elements(reinterpret_cast<std::byte*>(codes), sizeof(Word), count, threads);
    return true;
}

template <class Word>
void sort_by_quicksort(const KeyColumn& column, std::uint64_t count, Word* to, unsigned threads) {
    const Coding<Word> coding = coding_of<Word>(column.type, column.descending, column.floats);
    const WordLoops<Word>& loops = best_sorts_for(count).of<Word>();
    if (threads == 1) {
        column.read_codes(0, count, to);
        sort_words_here(to, count);
    } else if (!read_all_codes(column, count, to, threads)) {
        shared_quicksort(to, count, coding, threads);
        return;
    }
    Stripes{coding.changes_keys() ? count : 0, threads}.each(
        [&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            loops.decode(to + begin, end - begin, coding);
        });
}

/// All keys but the last are moved to the aligned words within `to`, and sorted there. The last then goes among them.
template <class Word>
void sort_at_odd_address(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads) {
    const std::uint64_t others = count - 1;
    const std::uint64_t last = column.code(others);
    std::byte* const words = to + (sizeof(Word) - reinterpret_cast<std::uintptr_t>(to) % sizeof(Word));
    std::memmove(words, column.keys, others * sizeof(Word));
    const KeyColumn moved = column.at(words);
    sort_by_quicksort(moved, others, reinterpret_cast<Word*>(words), threads);
    const std::uint64_t place = first_where(0, others, [&](std::uint64_t at) { return moved.code(at) > last; });
    std::memmove(to, words, place * sizeof(Word));
    std::memmove(to + (place + 1) * sizeof(Word), words + place * sizeof(Word), (others - place) * sizeof(Word));
    store_element(to, sizeof(Word), place, column.order().key(last));
}

template <class Word>
void sort_as_words(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads) {
    if (are_words(column.type, to)) {
        sort_by_quicksort(column, count, reinterpret_cast<Word*>(to), threads);
    } else if (column.type.bytes == sizeof(Word)) {
        sort_at_odd_address<Word>(column, count, to, threads);
    } else {
        // Narrow keys that are too few to be counted.
        HostArray room{count, sizeof(Word)};
        column.read_codes(0, count, room.as<Word>());
        sort_by_quicksort({room.data(), u32}, count, room.as<Word>(), threads);
        column.write_keys(room.as<Word>(), count, to);
    }
}

}  // namespace

void sort_keys(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads) {
    if (column.type.bytes == 1 && count >= 1 << 10) {
        sort_by_counting<std::uint8_t>(column, count, to, std::min(threads, cores_for(count, 1 << 18)));
    } else if (column.type.bytes == 2 && count >= 1 << 17) {
        sort_by_counting<std::uint16_t>(column, count, to, std::min(threads, cores_for(count, 1 << 20)));
    } else if (count > 0) {
        with_word(column.type, [&](auto word) { sort_as_words<decltype(word)>(column, count, to, threads); });
    }
}

void reverse_elements(std::byte* elements, unsigned bytes, std::uint64_t count, unsigned threads) {
    Stripes{count / 2, threads}.each([=](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
        with_unsigned(bytes, [=](auto element) {
            for (std::uint64_t i = begin; i < end; ++i) {
                const std::uint64_t early = load_element(elements, sizeof element, i);
                store_element(elements, sizeof element, i, load_element(elements, sizeof element, count - 1 - i));
                store_element(elements, sizeof element, count - 1 - i, early);
            }
        });
    });
}

bool sort_word_keys(const KeyType& type, bool descending, std::byte* keys, std::uint64_t count) noexcept {
    if (!are_words(type, keys)) {
        return false;
    }
    if (type.bytes == 4) {
        sort_words(type, descending, reinterpret_cast<std::uint32_t*>(keys), count);
    } else {
        sort_words(type, descending, reinterpret_cast<std::uint64_t*>(keys), count);
    }
    return true;
}

}  // namespace clsort
