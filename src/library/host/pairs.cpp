#include "host/pairs.hpp"

#include <atomic>
#include <numeric>
#include <vector>

#include "host/code_range.hpp"
#include "host/gather.hpp"
#include "host/kept_scratch.hpp"
#include "host/marks.hpp"
#include "host/merger.hpp"
#include "host/ordering.hpp"
#include "host/stable/stable_sort.hpp"
#include "host/stripes.hpp"
#include "host/tally.hpp"
#include "host/vectors/vectorised.hpp"

namespace clsort {
namespace {

/// read(begin, size, codes) gives the codes, and write(place, size, codes) takes them in order.
template <class Word, class Tag, class Read, class Write>
void sort_tagged(std::uint64_t count, const Tags& tags, unsigned threads, Read read, Write write) {
    const auto read_tags = [&](std::uint64_t begin, std::size_t size, Tag* block) {
        if (tags.from != nullptr) {
            prefetch_next_block(tags.from + begin * sizeof(Tag), size, sizeof(Tag));
            std::memcpy(block, tags.from + begin * sizeof(Tag), size * sizeof(Tag));
        } else {
            std::iota(block, block + size, static_cast<Tag>(begin));
        }
    };
    const auto write_all = [&](std::uint64_t place, std::size_t size, Word* codes, Tag* block) {
        write(place, size, codes);
        prefetch_next_block(tags.to + place * tags.bytes, size, tags.bytes);
        tags.write(place, std::span<const Tag>{block, size});
    };
    sort_entries<Word, Tag>({read, read_tags, write_all}, count, threads);
}

/// Positions travel in 4 bytes where they can, whatever size they are stored in.
template <class Word, class Read, class Write>
void sort_with_tags(std::uint64_t count, const Tags& tags, unsigned threads, Read read, Write write) {
    if (tags.from != nullptr ? tags.bytes == 4 : count >> 32 == 0) {
        sort_tagged<Word, std::uint32_t>(count, tags, threads, read, write);
    } else {
        sort_tagged<Word, std::uint64_t>(count, tags, threads, read, write);
    }
}

/// A column's part of a word: its codes less the least of them, in as few bits as they need.
struct WordPart {
    KeyColumn column;
    std::uint64_t least;
    unsigned bits;
};

WordPart part_of(const KeyColumn& column, std::uint64_t count, unsigned threads) {
    const Extremes<std::uint64_t> range = range_of_codes(column, count, threads);
    return {column, range.least, static_cast<unsigned>(std::bit_width(range.most - range.least))};
}

/// The first part is the most significant.
void pack_parts(std::span<const WordPart> parts, std::uint64_t begin, std::uint64_t end, std::uint64_t* words) {
    std::fill_n(words, end - begin, 0);
    for (const WordPart& part : parts) {
        with_word(part.column.type, [&](auto word) {
            using Word = decltype(word);
            part.column.for_blocks<Word>(begin, end, [&](std::uint64_t first, const Word* codes, std::size_t size) {
                append_codes(words + (first - begin), codes, size, part.bits, static_cast<Word>(part.least));
            });
        });
    }
}

/// Sorts the positions by one word. Unless it is the `first`, they are in `positions.to`, in the order so far.
void sort_by_word(std::span<const WordPart> parts, std::uint64_t count, Tags positions, bool first, unsigned threads) {
    const auto drop_codes = [](std::uint64_t /*place*/, std::size_t /*size*/, std::uint64_t* /*codes*/) {};
    if (first) {
        const auto pack = [&](std::uint64_t begin, std::size_t size, std::uint64_t* words) {
            pack_parts(parts, begin, begin + size, words);
        };
        sort_with_tags<std::uint64_t>(count, positions, threads, pack, drop_codes);
        return;
    }
    // The words are fetched from their scattered places first, because the sort overwrites the positions.
    const Stripes stripes{count, threads};
    HostArray ordered{count, sizeof(std::uint64_t)};
    auto* const words = ordered.as<std::uint64_t>();
    {
        HostArray packed{count, sizeof(std::uint64_t)};
        auto* const by_position = packed.as<std::uint64_t>();
        stripes.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            for (; begin < end; begin += block_keys) {
                pack_parts(parts, begin, std::min(begin + block_keys, end), by_position + begin);
            }
        });
        stripes.each([=](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            for (std::uint64_t i = begin; i < end; ++i) {
                words[i] = by_position[load_element(positions.to, positions.bytes, i) - positions.base];
            }
        });
    }
    const auto read = [words](std::uint64_t begin, std::size_t size, std::uint64_t* block) {
        std::copy_n(words + begin, size, block);
    };
    sort_with_tags<std::uint64_t>(count, {positions.to, positions.to, positions.bytes}, threads, read, drop_codes);
}

/// The input of a sort, with a copy in place of each array that its results overwrite.
class SafeInput {
public:
    SafeInput(const KeyColumn& given, std::uint64_t count, const std::byte* sorted, const Tags& tags)
        : column{given}, values{tags.from} {
        const std::uint64_t key_bytes = sorted == given.keys ? count * given.type.bytes : 0;
        const std::uint64_t value_bytes = tags.to == tags.from ? count * tags.bytes : 0;
        if (key_bytes + value_bytes > 0) {
            auto* const room = scratch_.emplace(key_bytes + value_bytes).as<std::byte>();
            copy_bytes(room, given.keys, key_bytes);
            copy_bytes(room + key_bytes, tags.from, value_bytes);
            column.keys = key_bytes > 0 ? room : column.keys;
            values = value_bytes > 0 ? room + key_bytes : values;
        }
    }

    /// Writes the results from one place on.
    void move(std::uint64_t place, std::span<const std::uint32_t> positions, std::byte* sorted,
              const Tags& tags) const {
        if (sorted != nullptr) {
            gather_elements(column.keys, sorted + place * column.type.bytes, column.type.bytes, positions);
        }
        values != nullptr ? gather_elements(values, tags.to + place * tags.bytes, tags.bytes, positions)
                          : tags.write(place, positions);
    }

    KeyColumn column;
    const std::byte* values;

private:
    std::optional<KeptScratch> scratch_;
};

/// Does the job if the keys are nearly in order, have few values, or are few.
bool sort_by_shortcut(const KeyColumn& column, std::uint64_t count, std::byte* sorted, const Tags& tags,
                      unsigned threads) {
    if (const auto merger = count > short_row ? Merger::of(column, count, threads) : std::nullopt) {
        if (!(merger->moves_nothing() && sorted == column.keys && tags.to == tags.from)) {
            const SafeInput input{column, count, sorted, tags};
            merger->for_blocks(input.column, [&](std::uint64_t place, std::span<const std::uint32_t> positions) {
                input.move(place, positions, sorted, tags);
            });
        }
        return true;
    }
    // Each value is a stream of writes. Beyond the cache, only so many are quick.
    const std::uint64_t most_values = count <= 1 << 18 ? count / 2 : 512;
    if (auto tally = count > short_row ? Tally::with_digits(column, count, most_values, threads) : std::nullopt) {
        const SafeInput input{column, count, nullptr, tags};
        tally->place({input.values, tags.to, tags.bytes, tags.base});
        if (sorted != nullptr) {
            tally->write_keys(sorted);
        }
        return true;
    }
    if (!Ordering::suits({&column, 1}, count)) {
        return false;
    }
    Ordering ordering{{&column, 1}};
    const std::span order = ordering.of(0, count);
    SafeInput{column, count, sorted, tags}.move(0, order, sorted, tags);
    return true;
}

/// For up to `block_keys` + 1 positions in the order of the first column.
bool are_ties_in_order(std::span<const KeyColumn> columns, std::span<const std::uint32_t> positions) {
    using Marks = std::array<std::uint64_t, block_keys / 64>;
    const std::size_t pairs = positions.size() - 1;
    Marks decided{};
    for (const KeyColumn& column : columns) {
        Marks falls;
        Marks changes;
        with_word(column.type, [&](auto word) {
            using Word = decltype(word);
            Block<Word> keys;
            Block<Word> codes;
            auto* const room = reinterpret_cast<std::byte*>(keys.data());
            gather_elements(column.keys, room, column.type.bytes, positions);
            column.at(room).read_codes(0, positions.size(), codes.data());
            word_loops<Word>().mark_falls(codes.data(), pairs, falls.data());
            word_loops<Word>().mark_changes(codes.data(), pairs, 0, changes.data());
        });
        bool any_tie = false;
        for (std::size_t word = 0; word < mark_words(pairs); ++word) {
            if ((falls[word] & ~decided[word]) != 0) {
                return false;
            }
            decided[word] |= changes[word];
            any_tie |= decided[word] != marks_in(word, pairs);
        }
        if (!any_tie) {
            break;
        }
    }
    return true;
}

}  // namespace

bool merge_by_columns(std::span<const KeyColumn> columns, std::uint64_t count, const Tags& positions,
                      unsigned threads) {
    const auto merger = Merger::of(columns.front(), count, threads);
    if (!merger) {
        return false;
    }
    std::atomic<bool> holds = true;
    merger->for_blocks(columns.front(), [&](std::uint64_t place, std::span<const std::uint32_t> block) {
        for (std::size_t at = 0; holds && at + 1 < block.size(); at += block_keys) {
            if (!are_ties_in_order(columns, block.subspan(at, std::min(block.size() - at, block_keys + 1)))) {
                holds = false;
            }
        }
        if (holds) {
            positions.write(place, block);
        }
    });
    for (std::uint64_t edge = Merger::order_block; holds && edge < count; edge += Merger::order_block) {
        const auto at = [&](std::uint64_t place) {
            return static_cast<std::uint32_t>(
                std::min(load_element(positions.to, positions.bytes, place) - positions.base, count - 1));
        };
        holds = are_ties_in_order(columns, std::array{at(edge - 1), at(edge)});
    }
    return holds;
}

void sort_pairs(const KeyColumn& column, std::uint64_t count, std::byte* sorted, const Tags& tags, unsigned threads) {
    if (count == 0 || sort_by_shortcut(column, count, sorted, tags, threads)) {
        return;
    }
    with_word(column.type, [&](auto word) {
        using Word = decltype(word);
        const auto read = [&](std::uint64_t begin, std::size_t size, Word* codes) {
            column.read_codes(begin, size, codes);
        };
        const auto write = [&](std::uint64_t place, std::size_t size, Word* codes) {
            if (sorted != nullptr) {
                column.write_keys(codes, size, sorted + place * column.type.bytes);
            }
        };
        sort_with_tags<Word>(count, tags, threads, read, write);
    });
}

// Neighbouring columns share a word of 64 bits, and each word gets one stable sort, from the last on.
void sort_by_columns(std::span<const KeyColumn> columns, std::uint64_t count, const Tags& positions, unsigned threads) {
    std::vector<WordPart> parts;
    for (const KeyColumn& column : columns) {
        parts.push_back(part_of(column, count, threads));
    }
    for (std::size_t end = parts.size(), begin = end; end > 0; end = begin) {
        for (unsigned bits = 0; begin > 0 && bits + parts[begin - 1].bits <= 64; --begin) {
            bits += parts[begin - 1].bits;
        }
        sort_by_word(std::span{parts}.subspan(begin, end - begin), count, positions, end == parts.size(), threads);
    }
}

}  // namespace clsort
