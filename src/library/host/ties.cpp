#include "host/ties.hpp"

#include <array>
#include <atomic>

#include "host/keys.hpp"
#include "host/stripes.hpp"
#include "host/vectors/vectorised.hpp"

namespace clsort {
namespace {

/// The two sets of tied keys, as bits.
enum Tie : std::uint8_t { tied_zeros = 1, tied_nans = 2, both_ties = 3 };

constexpr std::uint64_t few_ties = 2048;

/// Floats as bits, at any address.
template <class Stored>
class Floats {
public:
    explicit Floats(const KeyColumn& column)
        : keys_{column.keys},
          infinity_{static_cast<Stored>(column.type.infinity())},
          quiet_nan_{static_cast<Stored>(column.type.standard_form(column.type.mask()))} {}

    Stored operator[](std::uint64_t index) const {
        return static_cast<Stored>(load_element(keys_, sizeof(Stored), index));
    }

    [[nodiscard]] bool is_in(Tie tie, Stored key) const {
        const auto magnitude = static_cast<Stored>(key & ~sign);
        return ((tie & tied_zeros) != 0 && magnitude == 0) || ((tie & tied_nans) != 0 && magnitude > infinity_);
    }

    [[nodiscard]] std::uint64_t count(Tie tie, std::uint64_t begin, std::uint64_t end) const {
        std::uint64_t found = 0;
        for (std::uint64_t i = begin; i < end; ++i) {
            found += is_in(tie, (*this)[i]) ? 1 : 0;
        }
        return found;
    }

    /// The sets that have a key here which is not in its standard form.
    [[nodiscard]] unsigned unusual(std::uint64_t begin, std::uint64_t end) const {
        Stored any = 0;
        for (std::uint64_t i = begin; i < end; ++i) {
            const Stored key = (*this)[i];
            const Stored odd_nan = (is_in(tied_nans, key) & (key != quiet_nan_)) ? tied_nans : 0;
            any |= static_cast<Stored>(odd_nan | (key == sign ? tied_zeros : 0));
        }
        return static_cast<unsigned>(any);
    }

    /// Calls visit(index, key, is_tied), from the last key down. It leaves out blocks that have none of the set.
    template <class Visit>
    void walk_down(Tie tie, std::uint64_t end, Visit visit) const {
        while (end > 0) {
            const std::uint64_t begin = end - std::min<std::uint64_t>(end, 64);
            for (end = count(tie, begin, end) > 0 ? end : begin; end > begin; --end) {
                const Stored key = (*this)[end - 1];
                visit(end - 1, key, is_in(tie, key));
            }
        }
    }

private:
    static constexpr auto sign = static_cast<Stored>(Stored{1} << (8 * sizeof(Stored) - 1));

    const std::byte* keys_;
    Stored infinity_, quiet_nan_;
};

template <class Visit>
auto with_floats(const KeyColumn& column, Visit visit) {
    return with_unsigned(column.type.bytes, [&](auto key) { return visit(Floats<decltype(key)>{column}); });
}

unsigned find_unusual(const KeyColumn& column, std::uint64_t count, unsigned threads) {
    std::atomic<unsigned> found = 0;
    if (column.has_ties()) {
        Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            found |= with_floats(column,
                                 [&](auto floats) { return vectorised([=] { return floats.unusual(begin, end); }); });
        });
    }
    return found;
}

/// Swaps a set to the end of the column, which is `keys`. Only the set keeps its order. Returns where it starts.
std::uint64_t set_aside(Tie tie, const KeyColumn& column, std::byte* keys, std::uint64_t count) {
    return with_floats(column, [=](auto floats) {
        std::uint64_t start = count;
        floats.walk_down(tie, count, [&](std::uint64_t index, auto key, bool is_tied) {
            start -= is_tied ? 1 : 0;
            const std::uint64_t place = is_tied ? start : index;
            store_element(keys, sizeof key, index, floats[place]);
            store_element(keys, sizeof key, place, key);
        });
        return start;
    });
}

/// [first, middle) and [middle, end) change places.
void rotate(std::byte* keys, unsigned bytes, std::uint64_t first, std::uint64_t middle, std::uint64_t end,
            unsigned threads) {
    if (first < middle && middle < end) {
        for (const auto& [from, to] : {std::pair{first, middle}, {middle, end}, {first, end}}) {
            reverse_elements(keys + from * bytes, bytes, to - from, to - from > light_grain ? threads : 1);
        }
    }
}

/// The same as set_aside() for a few keys, of which the others keep their order too.
[[gnu::noinline]] std::uint64_t set_few_nans_aside(const KeyColumn& column, std::byte* keys, std::uint64_t count) {
    return with_floats(column, [=](auto floats) {
        std::array<decltype(floats[0]), few_ties> nans;
        std::uint64_t others = 0;
        for (std::uint64_t i = 0; i < count; ++i) {
            const auto key = nans[i - others] = floats[i];
            store_element(keys, sizeof key, others, key);
            others += floats.is_in(tied_nans, key) ? 0 : 1;
        }
        std::memcpy(keys + others * sizeof nans[0], nans.data(), (count - others) * sizeof nans[0]);
        return others;
    });
}

/// The same for any number. It halves them, so it is at most 64 calls deep.
// NOLINTNEXTLINE(misc-no-recursion)
std::uint64_t set_nans_aside(const KeyColumn& column, std::byte* keys, std::uint64_t count, unsigned threads) {
    if (count <= few_ties) {
        return set_few_nans_aside(column, keys, count);
    }
    const std::uint64_t half = count / 2;
    const std::uint64_t early = set_nans_aside(column, keys, half, threads);
    const std::uint64_t late =
        set_nans_aside(column.from(half), keys + half * column.type.bytes, count - half, threads);
    rotate(keys, column.type.bytes, early, half, half + late, threads);
    return early + late;
}

HostArray save(Tie tie, const KeyColumn& column, std::uint64_t count) {
    return with_floats(column, [&](auto floats) {
        HostArray saved{floats.count(tie, 0, count), column.type.bytes};
        std::uint64_t left = saved.size();
        floats.walk_down(tie, count, [&, to = saved.data()](std::uint64_t /*index*/, auto key, bool is_tied) {
            if (left > 0) {
                store_element(to, sizeof key, left - 1, key);
                left -= is_tied ? 1 : 0;
            }
        });
        return saved;
    });
}

/// Among sorted keys, where the zeros start or would.
std::uint64_t place_of_zeros(const KeyColumn& sorted, std::uint64_t count) {
    const std::uint64_t zero = sorted.order().code(0);
    return first_where(0, count, [&](std::uint64_t place) { return sorted.code(place) >= zero; });
}

}  // namespace

bool has_unusual_ties(const KeyColumn& column, std::uint64_t count) {
    return find_unusual(column, count, 1) != 0;
}

void sort_keys_stably(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads) {
    const unsigned unusual = find_unusual(column, count, threads);
    if (unusual == 0) {
        sort_keys(column, count, to, threads);
        return;
    }
    const unsigned bytes = column.type.bytes;
    copy_bytes(to, column.keys, to != column.keys ? count * bytes : 0);
    const KeyColumn result = column.at(to);
    const std::uint64_t others = set_aside(static_cast<Tie>(unusual), result, to, count);
    std::uint64_t zeros = unusual == tied_zeros ? count - others : 0;
    if (unusual == both_ties) {
        zeros = set_nans_aside(result.from(others), to + others * bytes, count - others, threads);
    }
    sort_keys(result, others, to, threads);
    rotate(to, bytes, place_of_zeros(result, others), others, others + zeros, threads);
}

SavedTies::SavedTies(const KeyColumn& column, std::uint64_t count, unsigned threads) : column_{column}, count_{count} {
    const unsigned unusual = find_unusual(column, count, threads);
    zeros_ = (unusual & tied_zeros) != 0 ? save(tied_zeros, column, count) : HostArray{};
    nans_ = (unusual & tied_nans) != 0 ? save(tied_nans, column, count) : HostArray{};
}

void SavedTies::put_back(std::byte* sorted) const {
    const unsigned bytes = column_.type.bytes;
    if (zeros_.size() > 0) {
        copy_bytes(sorted + place_of_zeros(column_.at(sorted), count_ - zeros_.size()) * bytes, zeros_.data(),
                   zeros_.bytes());
    }
    if (nans_.size() > 0) {
        copy_bytes(sorted + (count_ - nans_.size()) * bytes, nans_.data(), nans_.bytes());
    }
}

}  // namespace clsort
