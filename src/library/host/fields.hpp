// Keys that are fields of records in host memory.
#pragma once

#include <functional>
#include <span>

#include "host/column.hpp"
#include "host/gather.hpp"

namespace clsort {

/// A key in each of some records, at any address.
struct RecordField {
    unsigned offset;
    KeyColumn kind;  ///< It has no keys.
    /// If given, convert(keys, count) makes what the field holds into keys of its kind.
    std::function<void(std::byte*, std::uint64_t)> convert{};
};

/// Each orders what those before it leave tied.
using RecordFields = std::span<const RecordField>;

struct RecordArray {
    const std::byte* first;
    unsigned bytes;

    [[nodiscard]] RecordArray from(std::uint64_t begin) const { return {first + begin * bytes, bytes}; }

    /// Copies the key of record index_at(i) to place i of `room`, for each i below the count.
    template <class IndexAt>
    KeyColumn read(const RecordField& field, std::uint64_t count, IndexAt index_at, std::byte* room) const {
        gather_elements({first + field.offset, bytes}, room, field.kind.type.bytes, 0, count, index_at);
        if (field.convert) {
            field.convert(room, count);
        }
        return field.kind.at(room);
    }
};

}  // namespace clsort
