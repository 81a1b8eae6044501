// A radix sort of texts, from their first bytes on. Each round skips what the rows of a group have in common, and sorts
// all the groups at once by keys that hold a group's number and a row's next bytes. A small group is not worth that,
// and is finished by comparing. A group that loses only a few rows in each round gets keys that say how far each row
// agrees with one of them, which takes most rows past all that they share at once.
#include <atomic>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "files/rows/row_order.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t small_group = 32;
constexpr std::uint64_t few_rows = 2048;
constexpr std::uint64_t share_rows = 1 << 14;
constexpr unsigned most_stalls = 2;
/// The most bytes by which a row is compared with a pivot. It is also the key of a row that agrees so far.
constexpr std::uint64_t pivot_reach = 1 << 22;

/// Rows at [begin, end) that agree in their first `depth` bytes.
struct Group {
    std::uint64_t begin;
    std::uint64_t end;
    std::uint64_t depth;
    std::uint64_t reach = 32;  ///< How much further to look for common bytes. It grows while they go on.
    unsigned stalls = 0;       ///< The latest rounds after each of which it had nearly all its rows.
    std::uint64_t first_key = 0;

    [[nodiscard]] bool has_pivot() const { return stalls >= most_stalls; }
};

/// Rises with the text. Texts with one key agree in as many bytes as that shows, and lie on one side of the pivot.
std::uint64_t key_by_pivot(std::string_view text, std::string_view pivot) {
    text = text.substr(0, pivot_reach);
    pivot = pivot.substr(0, pivot_reach);
    std::uint64_t common = 0;
    // Whole blocks are compared in vectors.
    for (constexpr std::uint64_t block = 64;
         common + block <= text.size() && text.substr(common, block) == pivot.substr(common, block);) {
        common += block;
    }
    text.remove_prefix(common);
    pivot.remove_prefix(common);
    common += std::ranges::mismatch(text, pivot).in1 - text.begin();
    return text == pivot ? pivot_reach : text < pivot ? common : 2 * pivot_reach - common;
}

/// Some rows of a group, for one thread.
struct Share {
    std::size_t group;
    std::uint64_t begin;
    std::uint64_t end;
};

/// Calls visit(begin, end) for each run of two or more equal keys that starts in [from, to).
template <class Key, class Visit>
void for_runs(const Key* keys, std::uint64_t size, std::uint64_t from, std::uint64_t to, Visit visit) {
    while (from > 0 && from < to && keys[from] == keys[from - 1]) {
        ++from;
    }
    for (std::uint64_t end = 0; from < to; from = end) {
        for (end = from + 1; end < size && keys[end] == keys[from];) {
            ++end;
        }
        if (end - from > 1) {
            visit(from, end);
        }
    }
}

template <class Row>
class TieSorter {
public:
    TieSorter(const Ties& ties, KeySorter& sorter) : ties_{ties}, rows_{ties.rows.as<Row>()}, sorter_{sorter} {}

    void run() {
        with_unsigned(ties_.keys.element_bytes(),
                      [&](auto key) { take_first_runs(reinterpret_cast<const decltype(key)*>(ties_.keys.data())); });
        while (!found_.empty()) {
            groups_ = std::exchange(found_, {});
            std::ranges::sort(groups_, {}, &Group::begin);
            skip_common_bytes();
            sort_groups();
        }
    }

private:
    [[nodiscard]] std::string_view rest(Row row, std::uint64_t depth) const { return ties_.texts[row].substr(depth); }

    /// Rows are scattered, so they are fetched in two stages ahead of their turn.
    [[gnu::always_inline]] void prefetch(std::uint64_t place, std::uint64_t end, std::uint64_t depth) const {
        constexpr std::uint64_t ahead = 8;
        if (place + 2 * ahead < end) {
            os::prefetch(&ties_.texts[rows_[place + 2 * ahead]]);
            os::prefetch(ties_.texts[rows_[place + ahead]].data() + depth);
        }
    }

    template <class Key>
    void take_first_runs(const Key* keys) {
        parallel_chunks(ties_.keys.size(), light_grain, [&](std::uint64_t from, std::uint64_t to) {
            RowBytes::Writer writer{ties_.texts};
            std::string bytes;
            for_runs(keys, ties_.keys.size(), from, to, [&](std::uint64_t begin, std::uint64_t end) {
                for (std::uint64_t place = begin; ties_.make_text && place < end; ++place) {
                    bytes.clear();
                    ties_.make_text(rows_[place], bytes);
                    writer.copy(rows_[place], bytes);
                }
                if (ties_.make_text || goes_on(keys[begin], first_key_bytes)) {
                    take({begin, end, ties_.make_text ? 0 : first_key_bytes});
                }
            });
        });
    }

    void take(const Group& group) {
        if (group.end - group.begin <= small_group) {
            compare(group);
            return;
        }
        const std::lock_guard lock{mutex_};
        found_.push_back(group);
    }

    void compare(const Group& group) const {
        const auto before = [&](Row a, Row b) {
            return ties_.descending ? rest(b, group.depth) < rest(a, group.depth)
                                    : rest(a, group.depth) < rest(b, group.depth);
        };
        if (group.end - group.begin > small_group) {
            std::stable_sort(rows_ + group.begin, rows_ + group.end, before);
            return;
        }
        for (Row* next = rows_ + group.begin + 1; next != rows_ + group.end; ++next) {
            if (before(*next, next[-1])) {
                std::rotate(std::upper_bound(rows_ + group.begin, next, *next, before), next, next + 1);
            }
        }
    }

    template <class Work>
    void for_shares(Work work) const {
        std::vector<Share> shares;
        std::uint64_t rows = 0;
        for (std::size_t which = 0; which < groups_.size(); ++which) {
            for (std::uint64_t begin = groups_[which].begin; begin < groups_[which].end; begin += share_rows) {
                shares.push_back({which, begin, std::min(begin + share_rows, groups_[which].end)});
                rows += shares.back().end - begin;
            }
        }
        parallel_chunks(shares.size(), share_rows * shares.size() / (rows + 1) + 1,
                        [&](std::uint64_t from, std::uint64_t to) {
                            std::for_each(shares.data() + from, shares.data() + to, work);
                        });
    }

    /// Leaves only the groups whose rows differ soon. Those whose rows are all equal are done.
    void skip_common_bytes() {
        // Rows that are equal to their ends count as having the whole reach in common.
        std::vector<std::atomic<std::uint64_t>> common(groups_.size());
        for (std::size_t which = 0; which < groups_.size(); ++which) {
            common[which] = groups_[which].reach;
        }
        for_shares([&](const Share& share) {
            const Group& group = groups_[share.group];
            const std::string_view first = rest(rows_[group.begin], group.depth);
            std::uint64_t least = common[share.group];
            for (std::uint64_t place = share.begin; place < share.end && least > 0; ++place) {
                prefetch(place, share.end, group.depth);
                const std::string_view a = first.substr(0, least);
                const std::string_view b = rest(rows_[place], group.depth).substr(0, least);
                least = a == b ? least : std::ranges::mismatch(a, b).in1 - a.begin();
            }
            for (std::uint64_t known = common[share.group];
                 least < known && !common[share.group].compare_exchange_weak(known, least);) {
            }
        });
        std::vector<Group> differing;
        for (std::size_t which = 0; which < groups_.size(); ++which) {
            Group group = groups_[which];
            if (common[which] < group.reach) {
                group.depth += common[which];
                differing.push_back(group);
            } else if (rest(rows_[group.begin], group.depth).size() >= group.reach) {
                found_.push_back({group.begin, group.end, group.depth + group.reach, 4 * group.reach, group.stalls});
            }
        }
        groups_ = std::move(differing);
    }

    void sort_groups() {
        std::uint64_t size = 0;
        for (Group& group : groups_) {
            group.first_key = std::exchange(size, size + group.end - group.begin);
        }
        if (size <= few_rows) {
            std::ranges::for_each(groups_, [&](const Group& group) { compare(group); });
            return;
        }
        const auto bytes = static_cast<unsigned>(60 - std::bit_width(groups_.size() - 1)) / 8;
        const unsigned bits = 8 * bytes + 4;
        const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
        const std::uint64_t flip = ties_.descending ? mask : 0;
        KeyedRows data{{size, 8}, {size, sizeof(Row)}};
        auto* keys = data.keys.as<std::uint64_t>();
        Row* places = data.values.as<Row>();
        for_shares([&](const Share& share) {
            const Group& group = groups_[share.group];
            const std::string_view pivot =
                rest(rows_[group.begin + mix_bits(group.depth) % (group.end - group.begin)], group.depth);
            for (std::uint64_t place = share.begin, at = group.first_key + place - group.begin; place < share.end;
                 ++place, ++at) {
                prefetch(place, share.end, group.depth);
                const std::string_view text = rest(rows_[place], group.depth);
                keys[at] = std::uint64_t{share.group} << bits |
                           ((group.has_pivot() ? key_by_pivot(text, pivot) : text_key(text, bytes)) ^ flip);
                places[at] = static_cast<Row>(place);
            }
        });
        // The values rise, which lets the sorter check that it was stable.
        sorter_.sort({u64, data.keys.data(), size}, Words::of(data.values));
        parallel_chunks(size, light_grain, [&](std::uint64_t from, std::uint64_t to) {
            std::transform(places + from, places + to, places + from, [&](Row place) { return rows_[place]; });
        });
        for_shares([&](const Share& share) {
            const Group& group = groups_[share.group];
            std::copy_n(places + group.first_key + (share.begin - group.begin), share.end - share.begin,
                        rows_ + share.begin);
        });
        parallel_chunks(size, light_grain, [&](std::uint64_t from, std::uint64_t to) {
            for_runs(keys, size, from, to, [&](std::uint64_t begin, std::uint64_t end) {
                const Group& group = groups_[keys[begin] >> bits];
                Group part{group.begin + begin - group.first_key, group.begin + end - group.first_key, group.depth};
                const std::uint64_t key = (keys[begin] ^ flip) & mask;
                if (group.has_pivot()) {
                    part.depth += std::min<std::uint64_t>(
                        {key, 2 * pivot_reach - key, rest(rows_[part.begin], group.depth).size()});
                    take(part);
                } else if (goes_on(key, bytes)) {
                    part.depth += bytes;
                    part.stalls = 8 * (end - begin) > 7 * (group.end - group.begin) ? group.stalls + 1 : 0;
                    take(part);
                }
            });
        });
    }

    const Ties& ties_;
    Row* rows_;
    KeySorter& sorter_;
    std::vector<Group> groups_;
    std::vector<Group> found_;  ///< For the next round.
    std::mutex mutex_;
};

}  // namespace

void order_ties(const Ties& ties, KeySorter& sorter) {
    if (ties.rows.element_bytes() == 4) {
        TieSorter<std::uint32_t>{ties, sorter}.run();
    } else {
        TieSorter<std::uint64_t>{ties, sorter}.run();
    }
}

}  // namespace clsort
