#include "host/ties.hpp"

#include <atomic>

#include "host/stripes.hpp"

namespace clsort {
namespace {

template <class Stored>
bool any_unusual(const KeyColumn& column, std::uint64_t begin, std::uint64_t end) {
    const auto sign = static_cast<Stored>(column.type.sign());
    const auto infinity = static_cast<Stored>(column.type.infinity());
    const auto quiet_nan = static_cast<Stored>(column.type.standard_form(column.type.mask()));
    Stored any = 0;
    for (std::uint64_t i = begin; i < end; ++i) {
        const auto key = static_cast<Stored>(load_element(column.keys, sizeof(Stored), i));
        const bool is_nan = static_cast<Stored>(key & ~sign) > infinity;
        any |= static_cast<Stored>(is_nan ? key != quiet_nan : key == sign);
    }
    return any != 0;
}

}  // namespace

SavedTies::SavedTies(const KeyColumn& column, std::uint64_t count, unsigned threads) : column_{column}, count_{count} {
    if (!column.has_ties()) {
        return;
    }
    std::atomic<bool> needed = false;
    Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
        if (with_unsigned(column.type.bytes,
                          [&](auto key) { return any_unusual<decltype(key)>(column, begin, end); })) {
            needed = true;
        }
    });
    const std::uint64_t sign = column.type.sign();
    const std::uint64_t infinity = column.type.infinity();
    for (std::uint64_t i = 0, end = needed ? count : 0; i < end; ++i) {
        if (const std::uint64_t key = column.key(i), magnitude = key & ~sign; magnitude - 1 >= infinity) {
            (magnitude == 0 ? zeros_ : nans_).push_back(key);
        }
    }
}

void SavedTies::put_back(std::byte* sorted) const {
    KeyColumn result = column_;
    result.keys = sorted;
    const std::uint64_t zero = result.order().rank(0);
    const std::uint64_t first_zero =
        first_where(0, zeros_.empty() ? 0 : count_, [&](std::uint64_t place) { return result.rank(place) >= zero; });
    for (std::uint64_t i = 0; i < zeros_.size(); ++i) {
        store_element(sorted, result.type.bytes, first_zero + i, zeros_[i]);
    }
    for (std::uint64_t i = 0; i < nans_.size(); ++i) {
        store_element(sorted, result.type.bytes, count_ - nans_.size() + i, nans_[i]);
    }
}

}  // namespace clsort
