// The leading fields are packed into one word, and sorted as pairs. Only the records that then tie have their later
// fields read, so those cost nothing where the first keys differ. In Python every field is a key, and
// sort_by_columns() would copy them all, and sort once for each word.
#include "host/record_order.hpp"

#include <mutex>

#include "host/pairs.hpp"
#include "host/stripes.hpp"

namespace clsort {
namespace {

/// The first fields, as far as they fit 64 bits.
struct Leading {
    explicit Leading(RecordFields all) {
        std::size_t count = 0;
        for (; count < all.size() && bits + all[count].kind.type.bits() <= 64; ++count) {
            bits += all[count].kind.type.bits();
        }
        fields = all.first(count);
        rest = all.subspan(count);
    }

    RecordFields fields, rest;
    unsigned bits = 0;
};

/// For up to `block_keys` records. The first field gets the highest bits.
template <class Word, class IndexAt>
void pack_block(RecordArray records, RecordFields fields, std::size_t count, IndexAt index_at, Word* words) {
    std::fill_n(words, count, 0);
    for (const RecordField& field : fields) {
        with_word(field.kind.type, [&](auto code) {
            using Code = decltype(code);
            alignas(64) Block<Code> keys;
            alignas(64) Block<Code> codes;
            records.read(field, count, index_at, reinterpret_cast<std::byte*>(keys.data()))
                .read_codes(0, count, codes.data());
            append_codes(words, codes.data(), count, field.kind.type.bits());
        });
    }
}

template <class Word, class IndexAt>
void pack_words(RecordArray records, RecordFields fields, std::uint64_t begin, std::uint64_t end, IndexAt index_at,
                Word* words) {
    for (; begin < end; begin += block_keys) {
        pack_block(
            records, fields, std::min<std::uint64_t>(end - begin, block_keys),
            [=](std::uint64_t i) { return index_at(begin + i); }, words + begin);
    }
}

/// Some places of an order. Each holds a record's position, above the base.
struct OrderPart {
    Tags order;
    std::uint64_t count;

    [[nodiscard]] std::uint64_t operator[](std::uint64_t place) const {
        return load_element(order.to, order.bytes, place) - order.base;
    }
    void set(std::uint64_t place, std::uint64_t position) const {
        store_element(order.to, order.bytes, place, position + order.base);
    }
    [[nodiscard]] OrderPart part(std::uint64_t begin, std::uint64_t end) const {
        return {{nullptr, order.to + begin * order.bytes, order.bytes, order.base}, end - begin};
    }
};

/// Collects short runs of an order that tie so far, and settles many at once.
class ShortTies {
public:
    static constexpr std::size_t longest = 512;

    ShortTies(RecordArray records, RecordFields fields, OrderPart all)
        : records_{records}, all_{all}, ordering_{fields, true} {}

    void add(std::uint64_t begin, std::uint64_t end) {
        for (const auto group = static_cast<std::uint16_t>(entries_.size()); begin < end; ++begin) {
            entries_.push_back({begin, all_[begin]});
            groups_.push_back(group);
            os::prefetch(records_.from(entries_.back().position).first, 0, records_.bytes);
        }
        if (entries_.size() >= longest) {
            settle();
        }
    }

    void settle() {
        if (entries_.empty()) {
            return;
        }
        const auto position_at = [entries = entries_.data()](std::uint64_t i) { return entries[i].position; };
        const std::span order =
            ordering_.read(records_, entries_.size(), position_at, groups_.data()).of(0, entries_.size());
        for (std::size_t i = 0; i < order.size(); ++i) {
            all_.set(entries_[i].place, position_at(order[i]));
        }
        entries_.clear();
        groups_.clear();
    }

private:
    struct Tied {
        std::uint64_t place, position;
    };

    RecordArray records_;
    OrderPart all_;
    RecordOrdering ordering_;
    std::vector<Tied> entries_;
    std::vector<std::uint16_t> groups_;
};

/// A long run of an order that ties in all but these fields.
struct LongTie {
    OrderPart part;
    RecordFields fields;
};

/// Settles the short runs of equal words, and lists the long ones.
template <class Word>
void find_ties(RecordArray records, const Word* words, LongTie whole, unsigned threads, std::vector<LongTie>& found) {
    const std::uint64_t count = whole.part.count;
    std::mutex mutex;
    Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
        ShortTies ties{records, whole.fields, whole.part};
        // A run belongs to the stripe in which it starts.
        const Word* at = begin > 0 ? std::upper_bound(words + begin, words + end, words[begin - 1]) : words;
        for (const Word* const stop = words + std::min(end + 1, count);
             at < stop && (at = std::adjacent_find(at, stop)) != stop;) {
            const std::uint64_t first = at - words;
            at = std::find_if(at, words + count, [word = *at](Word other) { return other != word; });
            if (const std::uint64_t last = at - words; last - first <= ShortTies::longest) {
                ties.add(first, last);
            } else {
                const std::lock_guard lock{mutex};
                found.push_back({whole.part.part(first, last), whole.fields});
            }
        }
        ties.settle();
    });
}

/// Sorts the tags by the leading fields of record index_at(i), and then settles or lists the ties.
template <class IndexAt>
void sort_by_leading(RecordArray records, LongTie task, IndexAt index_at, const Tags& tags, unsigned threads,
                     std::vector<LongTie>& found) {
    const Leading leading{task.fields};
    const std::uint64_t count = task.part.count;
    const KeyType type = leading.bits > 32 ? u64 : u32;
    HostArray packed{count, type.bytes};
    with_word(type, [&](auto word) {
        auto* const words = packed.as<decltype(word)>();
        Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            pack_words(records, leading.fields, begin, end, index_at, words);
        });
        sort_pairs({packed.data(), type}, count, leading.rest.empty() ? nullptr : packed.data(), tags, threads);
        if (!leading.rest.empty()) {
            find_ties(records, words, {task.part, leading.rest}, threads, found);
        }
    });
}

void sort_last_tie(RecordArray records, std::vector<LongTie>& ties, unsigned threads) {
    const LongTie tie = ties.back();
    ties.pop_back();
    const Tags& order = tie.part.order;
    sort_by_leading(
        records, tie, [part = tie.part](std::uint64_t i) { return part[i]; }, {order.to, order.to, order.bytes},
        threads, ties);
}

}  // namespace

RecordOrdering::RecordOrdering(RecordFields fields, bool in_groups)
    : fields_{fields}, columns_(fields.size() + (in_groups ? 1 : 0), {nullptr, u16}) {
    for (const RecordField& field : fields) {
        key_bytes_ += field.kind.type.bytes;
    }
}

std::span<const std::uint32_t> RecordRows::order(RecordArray records, std::size_t length, std::size_t rows,
                                                 bool within) {
    const Leading leading{fields_};
    const std::size_t count = length * rows;
    const auto itself = [](std::uint64_t i) { return i; };
    std::uint64_t* const words = words_.make(count);
    pack_words(records, leading.fields, 0, count, itself, words);
    packed_.keys = reinterpret_cast<const std::byte*>(words);
    Ordering* ordering = &by_leading_;
    std::span order = ordering->of(0, length, rows);
    bool any_tie = false;
    for (std::size_t begin = 0; !leading.rest.empty() && begin < count; begin += length) {
        for (std::size_t i = begin + 1; i < begin + length; ++i) {
            any_tie |= words[order[i]] == words[order[i - 1]];
        }
    }
    if (any_tie) {
        ordering = &(by_all_ ? *by_all_ : by_all_.emplace(fields_, false)).read(records, count, itself);
        order = ordering->of(0, length, rows);
    }
    return within ? ordering->within_rows(length, rows) : order;
}

bool fit_one_word(RecordFields fields) {
    return Leading{fields}.rest.empty();
}

void order_records(RecordArray records, RecordFields fields, std::uint64_t count, const Tags& tags, unsigned threads) {
    std::vector<LongTie> ties;
    sort_by_leading(
        records, {{tags, count}, fields}, [](std::uint64_t i) { return i; }, tags, threads, ties);
    // All threads share each tie that would keep the others waiting. They then take the rest in turn.
    std::vector<LongTie> lesser;
    while (!ties.empty()) {
        if (const std::uint64_t size = ties.back().part.count; size > std::max(count / threads / 4, 2 * sort_grain)) {
            sort_last_tie(records, ties, std::min(threads, cores_for(size, sort_grain)));
        } else {
            lesser.push_back(ties.back());
            ties.pop_back();
        }
    }
    parallel_claims(threads, lesser.size(), [&](unsigned /*worker*/, std::uint64_t index) {
        const WorkingAlone alone;
        for (std::vector own{lesser[index]}; !own.empty();) {
            sort_last_tie(records, own, 1);
        }
    });
}

}  // namespace clsort
