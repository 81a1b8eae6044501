#include "host/code_range.hpp"

#include <atomic>
#include <mutex>

#include "host/stripes.hpp"

namespace clsort {

Extremes<std::uint64_t> range_of_codes(const KeyColumn& column, std::uint64_t count, unsigned threads,
                                       std::uint64_t widest) {
    Extremes<std::uint64_t> all;
    std::mutex mutex;
    std::atomic<bool> is_too_wide = false;
    with_word(column.type, [&](auto word) {
        using Word = decltype(word);
        Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            Extremes<Word> mine;
            for (; begin < end && !is_too_wide; begin += 16 * block_keys) {
                column.for_blocks<Word>(begin, std::min(begin + 16 * block_keys, end),
                                        [&](std::uint64_t /*first*/, const Word* codes, std::size_t size) {
                                            mine = word_loops<Word>().extremes(codes, size, mine);
                                        });
                if (mine.most - mine.least > widest) {
                    is_too_wide = true;
                }
            }
            const std::lock_guard lock{mutex};
            if (mine.least <= mine.most) {
                all.add({mine.least, mine.most});
            }
        });
    });
    return all;
}

}  // namespace clsort
