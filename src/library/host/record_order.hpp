// Stable orders of records in host memory, by any number of their fields.
#pragma once

#include <optional>
#include <vector>

#include "host/fields.hpp"
#include "host/ordering.hpp"
#include "host/tags.hpp"

namespace clsort {

/// Orders a few records at a time, on the calling thread.
class RecordOrdering {
public:
    /// With `in_groups`, each record has a group number, which comes before its fields. The fields must outlast this.
    RecordOrdering(RecordFields fields, bool in_groups);
    RecordOrdering(const RecordOrdering&) = delete;
    RecordOrdering& operator=(const RecordOrdering&) = delete;
    ~RecordOrdering() = default;

    /// Takes the keys of record index_at(i) for each i below the count, and the rising number of its group.
    template <class IndexAt>
    Ordering& read(RecordArray records, std::size_t count, IndexAt index_at, const std::uint16_t* groups = nullptr) {
        std::byte* room = keys_.make(count * key_bytes_);
        columns_.front().keys = reinterpret_cast<const std::byte*>(groups);
        for (std::size_t i = 0, first = columns_.size() - fields_.size(); i < fields_.size(); ++i) {
            columns_[first + i] = records.read(fields_[i], count, index_at, room);
            room += count * fields_[i].kind.type.bytes;
        }
        return ordering_;
    }

private:
    RecordFields fields_;
    std::size_t key_bytes_ = 0;
    std::vector<KeyColumn> columns_;
    Ordering ordering_{columns_};
    SmallArray<std::byte, 2048> keys_;
};

/// Orders short rows of records, on the calling thread.
class RecordRows {
public:
    explicit RecordRows(RecordFields fields) : fields_{fields} {}

    /// The positions in the rows' order, counted from the first record or `within` each row. They last until the next
    /// call.
    std::span<const std::uint32_t> order(RecordArray records, std::size_t length, std::size_t rows, bool within);

private:
    RecordFields fields_;
    SmallArray<std::uint64_t, 256> words_;
    KeyColumn packed_{nullptr, u64};
    Ordering by_leading_{{&packed_, 1}};
    std::optional<RecordOrdering> by_all_;
};

/// Whether the fields have 64 bits at most, and so take one sort.
bool fit_one_word(RecordFields fields);

/// Writes the records' positions in their order. If the fields fit one word, the tags may be values instead.
void order_records(RecordArray records, RecordFields fields, std::uint64_t count, const Tags& tags, unsigned threads);

}  // namespace clsort
