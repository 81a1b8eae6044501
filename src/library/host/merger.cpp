#include "host/merger.hpp"

#include <bit>
#include <numeric>

#include "host/gather.hpp"
#include "host/marks.hpp"
#include "host/pairs.hpp"
#include "host/small_array.hpp"
#include "host/stripes.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t shortest_run = 16;

// What the steps take, in the units of the rival's cost: for each key, and for each piece among so many runs.
constexpr double listing_cost = 1;
constexpr double merging_cost = 2.5;

double piece_cost(std::uint64_t runs) {
    return 30 + 12 * static_cast<double>(std::bit_width(runs));
}

/// How often the keys turn between rising and falling, for each key, at eight places but the worst. Nothing if at two
/// they do so all the time.
template <class Word>
std::optional<double> turns_at_a_glance(const KeyColumn& column, std::uint64_t count) {
    const std::uint64_t size = std::clamp<std::uint64_t>(count / 256, 16, block_keys);
    std::uint64_t all = 0;
    std::uint64_t worst = 0;
    for (const std::uint64_t sixteenths : {15, 1, 13, 3, 11, 5, 9, 7}) {
        std::array<std::uint64_t, block_keys / 64> falls;
        column.mark_falls<Word>((count - size - 1) * sixteenths / 16, size, falls.data());
        std::uint64_t turns = 0;
        for (std::size_t word = 0; word < mark_words(size); ++word) {
            turns += std::popcount((falls[word] ^ falls[word] >> 1) & marks_in(word, size) >> 1);
        }
        if (std::min(turns, worst) > size / 4) {
            return std::nullopt;
        }
        all += turns;
        worst = std::max(worst, turns);
    }
    return static_cast<double>(all - worst) / static_cast<double>(7 * size);
}

template <class Word>
std::vector<std::uint64_t> falls_of(const KeyColumn& column, std::uint64_t count, unsigned threads) {
    std::vector<std::uint64_t> falls(mark_words(count - 1));
    Stripes{falls.size(), threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t first, std::uint64_t last) {
        if (first < last) {
            column.mark_falls<Word>(64 * first, std::min(64 * last, count - 1) - 64 * first, &falls[first]);
        }
    });
    return falls;
}

/// How many of the first of `size` pass a test that the first passes. It is quickest if they are few.
template <class Test>
std::uint32_t leading(std::uint32_t size, Test passes) {
    std::uint64_t known = 1;
    std::uint64_t step = 1;
    for (; known + step <= size && passes(known + step - 1); step = std::max<std::uint64_t>(known, 32)) {
        known += step;
    }
    for (std::uint64_t left = std::min(step - 1, size - known); left > 0; left /= 2) {
        const std::uint64_t half = left - left / 2;
        known += half & (0 - static_cast<std::uint64_t>(passes(known + half - 1)));
    }
    return static_cast<std::uint32_t>(known);
}

}  // namespace

inline std::uint32_t Merger::position(Run run, std::uint32_t index) const {
    return run.way == Way::listed ? strays_[run.first + index] : run.after(index).first;
}

[[gnu::always_inline]] inline void Merger::list_positions(Run run, std::uint32_t* positions) const {
    if (run.way == Way::listed) {
        std::copy_n(strays_.data() + run.first, run.size, positions);
        return;
    }
    // Whole vectors spare branches, and the block has room for them.
    const std::uint32_t step = run.way == Way::rising ? 1 : ~0U;
    for (std::uint32_t at = 0; at < run.size; at += vector_slack, positions += vector_slack) {
        for (std::uint32_t i = 0; i < vector_slack; ++i) {
            positions[i] = run.first + step * (at + i);
        }
    }
}

bool Merger::find_runs(std::span<const std::uint64_t> falls) {
    const std::uint64_t most_strays = count_ / 8;
    std::uint64_t taken = 0;
    runs_.reserve(4);
    const auto take_strays = [&](std::uint64_t end) {
        if (const std::size_t known = strays_.size(); taken < end && known <= most_strays) {
            strays_.resize(known + std::min(end - taken, most_strays + 1));
            std::iota(&strays_[known], strays_.data() + strays_.size(), static_cast<std::uint32_t>(taken));
        }
        taken = std::max(taken, end);
    };
    // The keys from `first` through `last` go one way.
    std::uint64_t first = 0;
    bool falling = (falls.front() & 1) != 0;
    const auto turn_at = [&](std::uint64_t last) {
        if (last - first >= shortest_run && last < count_) {
            take_strays(first);
            runs_.push_back({static_cast<std::uint32_t>(falling ? last : taken),
                             static_cast<std::uint32_t>(last + 1 - taken), falling ? Way::falling : Way::rising});
            taken = last + 1;
        }
        first = last;
        falling = !falling;
    };
    for (std::uint64_t word = 0; word < falls.size(); ++word) {
        for_marks(falls[word] ^ (falls[word] << 1 | (falling ? 1 : 0)), 64 * word, turn_at);
        if (strays_.size() + (first - std::min(first, taken)) > most_strays) {
            return false;
        }
    }
    turn_at(count_ - 1);
    take_strays(count_);
    return strays_.size() <= most_strays;
}

template <class Reader>
bool Merger::find_pieces(const std::byte* keys, Reader read, double most_pieces) {
    struct Head {
        decltype(read(keys, 0)) key;
        std::uint32_t position;
        Run run;
    };
    const auto head_of = [&](Run run) { return Head{read(keys, position(run, 0)), position(run, 0), run}; };
    const auto comes_later = [](const Head& a, const Head& b) {
        return a.key != b.key ? a.key > b.key : a.position > b.position;
    };
    std::vector<Head> heap(runs_.size());
    std::ranges::transform(runs_, heap.begin(), head_of);
    std::ranges::make_heap(heap, comes_later);
    pieces_.reserve(2 * strays_.size() + runs_.size());
    const double pieces_for_key = most_pieces / static_cast<double>(count_);
    for (std::uint32_t place = 0; !heap.empty();) {
        // It gives up as soon as it is well behind.
        if (static_cast<double>(pieces_.size()) > place * pieces_for_key + most_pieces / 16 + 2) {
            pieces_ = {};
            return false;
        }
        std::ranges::pop_heap(heap, comes_later);
        const Run run = heap.back().run;
        const auto comes_first = [&, rival = heap.front()](std::uint64_t index) {
            const std::uint32_t at = position(run, static_cast<std::uint32_t>(index));
            const auto key = read(keys, at);
            return static_cast<bool>((key < rival.key) | ((key == rival.key) & (at < rival.position)));
        };
        const std::uint32_t size = heap.size() > 1 ? leading(run.size, comes_first) : run.size;
        pieces_.push_back({{run.first, size, run.way}, place});
        place += size;
        if (size < run.size) {
            heap.back() = head_of(run.after(size));
            std::ranges::push_heap(heap, comes_later);
        } else {
            heap.pop_back();
        }
    }
    return true;
}

template <class Reader>
void Merger::split_two_runs(const std::byte* keys, Reader read) {
    const Run early = runs_[0];
    const Run late = runs_[1];
    splits_.assign(ceil_div(count_, order_block) + 1, 0);
    // Each search stays within what its block can take, so the result is an order even if the keys change meanwhile.
    for (std::size_t block = 1; block < splits_.size(); ++block) {
        const auto end = static_cast<std::uint32_t>(std::min<std::uint64_t>(block * order_block, count_));
        const std::uint32_t before = splits_[block - 1];
        const auto size = static_cast<std::uint32_t>(end - (block - 1) * order_block);
        const auto is_enough = [&](std::uint64_t taken) {
            const auto own = static_cast<std::uint32_t>(taken);
            return read(keys, position(late, end - own - 1)) < read(keys, position(early, own));
        };
        splits_[block] = static_cast<std::uint32_t>(first_where(std::max(before, end - std::min(end, late.size)),
                                                                std::min(before + size, early.size), is_enough));
    }
}

template <class Word>
void Merger::merge_block(const KeyColumn& column, std::uint64_t block, std::uint32_t* positions) const {
    const auto begin = static_cast<std::uint32_t>(block * order_block);
    const auto size = static_cast<std::uint32_t>(std::min<std::uint64_t>(count_ - begin, order_block));
    const std::uint32_t early = splits_[block + 1] - splits_[block];
    std::array<std::uint32_t, order_block + 2 * vector_slack> sources;
    std::array<Word, order_block + 1> codes;
    const auto read = [&](Run run, std::uint32_t taken, std::uint32_t at) {
        list_positions({run.first, taken, run.way}, &sources[at]);
        if (run.way == Way::listed) {
            std::array<std::byte, order_block * sizeof(Word)> keys;
            gather_elements(column.keys, keys.data(), column.type.bytes, {&sources[at], taken});
            column.at(keys.data()).read_codes(0, taken, &codes[at]);
        } else if (taken > 0) {
            column.read_codes(run.way == Way::falling ? run.first + 1 - taken : run.first, taken, &codes[at]);
        }
        if (run.way == Way::falling) {
            std::reverse(&codes[at], &codes[at + taken]);
        }
    };
    read(runs_[0].after(splits_[block]), early, 0);
    read(runs_[1].after(begin - splits_[block]), size - early, early);
    // It works from both ends, since each step waits for the one before. While both have two keys, those cannot meet.
    std::size_t a = 0;
    std::size_t b = early;
    std::size_t a_end = early;
    std::size_t b_end = size;
    std::uint32_t* front = positions;
    const auto take_first = [&] {
        const std::size_t from_b = codes[b] < codes[a] ? 1 : 0;
        *front++ = sources[a + ((b - a) & (0 - from_b))];
        a += 1 - from_b;
        b += from_b;
    };
    std::uint32_t* back = positions + size;
    for (std::size_t steps = 0; (steps = std::min(a_end - a, b_end - b) / 2) > 0;) {
        for (; steps > 0; --steps) {
            take_first();
            const std::size_t from_a = codes[b_end - 1] < codes[a_end - 1] ? 1 : 0;
            *--back = sources[b_end - 1 - ((b_end - a_end) & (0 - from_a))];
            a_end -= from_a;
            b_end -= 1 - from_a;
        }
    }
    while (a < a_end && b < b_end) {  // NOLINT(bugprone-infinite-loop): the lambda moves them.
        take_first();
    }
    std::copy(&sources[b], &sources[b_end], std::copy(&sources[a], &sources[a_end], front));
}

// NOLINTBEGIN(misc-no-recursion): the strays are at most an eighth of the keys.
std::optional<Merger> Merger::of(const KeyColumn& column, std::uint64_t count, unsigned threads, double rival_cost) {
    // Only one thread finds the pieces.
    const unsigned light_threads = std::min(threads, cores_for(count, 2 * light_grain));
    const auto size = static_cast<double>(count);
    double budget = size * (rival_cost / threads - listing_cost / light_threads);
    const auto glance = [&](auto word) { return turns_at_a_glance<decltype(word)>(column, count); };
    const auto turns = budget > 0 && count >> 31 == 0 ? with_word(column.type, glance) : std::nullopt;
    if (!turns || *turns * size * piece_cost(static_cast<std::uint64_t>(*turns * size)) > budget) {
        return std::nullopt;
    }
    Merger merger{count, light_threads};
    const auto find_falls = [&](auto word) { return falls_of<decltype(word)>(column, count, light_threads); };
    if (!merger.find_runs(with_word(column.type, find_falls))) {
        return std::nullopt;
    }
    const bool can_split = merger.has_two_parts() && size * merging_cost / threads < budget;
    budget = can_split ? size * merging_cost / threads : budget;
    const double most_pieces = budget / piece_cost(merger.runs_.size() + 1);
    const bool tries_pieces = 2 * static_cast<double>(merger.strays_.size() + merger.runs_.size() - 1) <= most_pieces;
    if (!tries_pieces && !can_split) {
        return std::nullopt;
    }
    merger.sort_strays(column);
    return with_key_reader(column, [&](auto read) -> std::optional<Merger> {
        if (!tries_pieces || !merger.find_pieces(column.keys, read, most_pieces)) {
            if (!can_split) {
                return std::nullopt;
            }
            merger.threads_ = threads;
            merger.split_two_runs(column.keys, read);
        }
        return std::move(merger);
    });
}

bool Merger::has_two_parts() const {
    return strays_.empty() ? runs_.size() == 2 : runs_.size() == 1 && strays_.back() - strays_.front() < strays_.size();
}

void Merger::sort_strays(const KeyColumn& column) {
    if (strays_.empty()) {
        return;
    }
    const SmallArray<std::byte, 1024> keys{strays_.size() * column.type.bytes};
    gather_elements(column.keys, keys.data(), column.type.bytes, strays_);
    auto* const positions = reinterpret_cast<std::byte*>(strays_.data());
    const bool come_first = strays_.front() == 0;
    sort_pairs(column.at(keys.data()), strays_.size(), nullptr, {positions, positions, sizeof strays_[0]},
               std::min(threads_, cores_for(strays_.size(), sort_grain)));
    runs_.insert(come_first ? runs_.begin() : runs_.end(),
                 {0, static_cast<std::uint32_t>(strays_.size()), Way::listed});
}
// NOLINTEND(misc-no-recursion)

void Merger::for_blocks(const KeyColumn& column,
                        FunctionRef<void(std::uint64_t, std::span<const std::uint32_t>)> visit) const {
    const auto visit_blocks = [&](std::uint64_t /*stripe*/, std::uint64_t block, std::uint64_t last) {
        alignas(64) std::array<std::uint32_t, order_block + vector_slack> positions;
        auto piece = std::ranges::upper_bound(pieces_, block * order_block, {}, &Piece::place);
        for (; block < last; ++block) {
            const auto begin = static_cast<std::uint32_t>(block * order_block);
            const auto end = static_cast<std::uint32_t>(std::min<std::uint64_t>(begin + order_block, count_));
            if (pieces_.empty()) {
                with_word(column.type,
                          [&](auto word) { merge_block<decltype(word)>(column, block, positions.data()); });
            } else {
                vectorised([&] {
                    for (std::uint32_t at = begin; at < end;) {
                        piece += piece != pieces_.end() && piece->place == at ? 1 : 0;
                        Run rest = piece[-1].run.after(at - piece[-1].place);
                        rest.size = std::min(rest.size, end - at);
                        list_positions(rest, &positions[at - begin]);
                        at += rest.size;
                    }
                });
            }
            visit(begin, {positions.data(), end - begin});
        }
    };
    Stripes{ceil_div(count_, order_block), threads_}.each(visit_blocks);
}

}  // namespace clsort
