#pragma once

#include "base/host_array.hpp"
#include "base/key_type.hpp"

namespace clsort {

/// Keys in host memory, and their wanted order.
struct KeyRange {
    KeyType type;
    std::byte* keys;
    std::uint64_t count;
    bool descending = false;
    std::uint64_t row_length = 0;  ///< If not 0, each row of this many keys is sorted on its own.
};

/// Integers of 4 or 8 bytes, or with 0 bytes, none.
struct Words {
    std::byte* data = nullptr;
    unsigned bytes = 0;

    static Words of(HostArray& array) { return {array.data(), array.element_bytes()}; }
};

/// Gives each place the key and the value whose index the order has there.
void put_in_order(const KeyRange& range, Words values, const HostArray& order);

/// The stable sorts that files need.
class KeySorter {
public:
    virtual ~KeySorter() = default;

    /// In place. Each value follows its key.
    virtual void sort(const KeyRange& range, Words values) = 0;

    /// Leaves the keys, and fills `order` with the indices of the first of them: of all, or of fewer in one row.
    virtual void find_order(const KeyRange& range, HostArray& order) = 0;
};

/// Sorts by std::stable_sort, for --verify and for tests.
class PlainSorter final : public KeySorter {
public:
    void sort(const KeyRange& range, Words values) override;
    void find_order(const KeyRange& range, HostArray& order) override;
};

/// What to make of a file's keys.
struct SortOptions {
    bool descending = false;
    bool argsort = false;
    std::uint64_t top = ~std::uint64_t{0};
    bool unique = false;  ///< Only the first of each key.
    bool last = false;    ///< Or only the last, of rows.
};

}  // namespace clsort
