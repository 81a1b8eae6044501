#include "host/keys.hpp"

#include <cstring>
#include <type_traits>

#include "base/host_array.hpp"
#include "host/words.hpp"

namespace clsort {
namespace {

bool are_words(const KeyType& type, const std::byte* keys) {
    return type.bytes >= 4 && (reinterpret_cast<std::uintptr_t>(keys) & (type.bytes - 1)) == 0;
}

template <class Word>
[[gnu::always_inline]] inline Coding<Word> coding_of(const KeyType& type, bool descending) {
    return {static_cast<Word>(KeyOrder{type, descending}.flip()), static_cast<Word>(type.mantissa_mask())};
}

template <class Word>
[[gnu::always_inline]] inline void sort_words(const KeyType& type, bool descending, Word* keys, std::uint64_t count) {
    const Coding<Word> coding = coding_of<Word>(type, descending);
    if (count == 2) {
        const Word first = keys[0];
        const Word change = (first ^ keys[1]) & (0 - Word{coding.rank(keys[1]) < coding.rank(first)});
        keys[0] ^= change;
        keys[1] ^= change;
        return;
    }
    best_sorts_for(count).sort(keys, count, coding);
}

template <class Stored>
void sort_as_ranks(KeyOrder order, const std::byte* from, std::byte* to, std::uint64_t count) {
    using Word = std::conditional_t<sizeof(Stored) == 8, std::uint64_t, std::uint32_t>;
    HostArray room{count, sizeof(Word)};
    Word* const ranks = room.as<Word>();
    for (std::uint64_t i = 0; i < count; ++i) {
        ranks[i] = static_cast<Word>(order.rank(load_element(from, sizeof(Stored), i)));
    }
    best_sorts_for(count).sort(ranks, count);
    for (std::uint64_t i = 0; i < count; ++i) {
        store_element(to, sizeof(Stored), i, order.key(ranks[i]));
    }
}

}  // namespace

void sort_keys(KeyType type, bool descending, FloatOrder floats, const std::byte* from, std::byte* to,
               std::uint64_t count) {
    if (count == 0) {
        return;
    }
    if (!are_words(type, to) || (type.is_float() && floats != FloatOrder::total)) {
        with_unsigned(type.bytes, [&](auto key) {
            sort_as_ranks<decltype(key)>({type, descending, floats}, from, to, count);
        });
        return;
    }
    if (from != to) {
        std::memcpy(to, from, count * type.bytes);
    }
    sort_word_keys(type, descending, to, count);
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
