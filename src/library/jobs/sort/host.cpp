// Sorts and argsorts in host memory.
#include "jobs/sort/host.hpp"

#include "host/gather.hpp"
#include "host/keys.hpp"
#include "host/ordering.hpp"
#include "host/pairs.hpp"
#include "host/selection.hpp"
#include "host/ties.hpp"
#include "jobs/on_host.hpp"
#include "jobs/records/host.hpp"

namespace clsort {
namespace {

/// Sorts the segments of one request that one thread is given.
class SegmentSorter {
public:
    SegmentSorter(const Request& request, const HostPointers& data, std::span<const KeyColumn> columns, Places places)
        : request_{request}, data_{data}, columns_{columns}, places_{places} {}

    void operator()(const RowBatch& batch) {
        const KeyColumn column = columns_.front().from(batch.begin);
        if (request_.is_keys_alone() && columns_.size() == 1 && !has_unusual_ties(column, batch.count())) {
            sort_key_rows(column, batch.length, batch.rows, keys_to(batch.begin), places_);
        } else {
            sort_by_tickets(batch);
        }
    }

    void operator()(std::uint64_t segment, std::uint64_t begin, std::uint64_t count, unsigned threads) {
        const KeyColumn column = columns_.front().from(begin);
        std::byte* const sorted = keys_to(begin);
        if (columns_.size() > 1) {
            sort_by_several({segment, begin, count, 1}, threads);
        } else if (request_.is_keys_alone()) {
            places_.empty() ? sort_keys_stably(column, count, sorted, threads)
                            : sort_keys(column, count, sorted, threads, places_);
        } else if (places_.size() == 1) {
            partition_positions(column, count, places_.front(), indices_of(request_, data_, begin), threads);
        } else {
            const SavedTies ties{column, sorted != nullptr ? count : 0, threads};
            sort_with_values(begin, count, sorted, threads);
            ties.put_back(sorted);
        }
    }

private:
    /// Null if the job moves no keys.
    [[nodiscard]] std::byte* keys_to(std::uint64_t begin) const {
        std::byte* const keys = request_.apart ? data_.out_keys : data_.keys;
        return request_.moves_keys() ? keys + begin * request_.type.bytes : nullptr;
    }

    /// Where a segment's values go.
    [[nodiscard]] std::byte* values_to(std::uint64_t begin) const {
        const bool apart = request_.apart && request_.is_pairs();
        return (apart ? data_.out_values : data_.values) + begin * request_.value_bytes;
    }

    /// to[i] = from[index_at(i)]. After make_room(), the two may be one array.
    template <class IndexAt>
    void reorder(const std::byte* from, std::byte* to, unsigned bytes, const Stripes& stripes, IndexAt index_at) {
        const std::uint64_t count = stripes.begin(stripes.count());
        std::byte* const moved = from == to ? room_.data() : to;
        stripes.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            gather_elements(from, moved, bytes, begin, end, index_at);
        });
        if (moved != to) {
            copy_bytes(to, moved, count * bytes);
        }
    }

    /// Takes the room for reorder() first, so that a lack of memory cannot part the keys from their values.
    void make_room(std::uint64_t count) {
        const unsigned widest = std::max(request_.value_bytes, columns_.size() > 1 ? 8 : request_.type.bytes);
        room_.make_room(request_.moves_keys() && !request_.apart ? count : 0, widest);
    }

    /// Moves each of a segment's arrays that the job moves.
    template <class IndexAt>
    void apply(std::uint64_t begin, const Stripes& stripes, IndexAt index_at) {
        for (std::size_t i = 0; request_.moves_keys() && i < columns_.size(); ++i) {
            std::byte* const own = keys_in(data_, i);
            std::byte* const other = i == 0 ? data_.out_keys : data_.more_out_keys[i - 1];
            const unsigned bytes = columns_[i].type.bytes;
            if (std::byte* const to = request_.apart ? other : own; to != nullptr) {
                reorder(own + begin * bytes, to + begin * bytes, bytes, stripes, index_at);
            }
        }
        if (const unsigned bytes = request_.value_bytes; request_.is_pairs()) {
            reorder(data_.values + begin * bytes, values_to(begin), bytes, stripes, index_at);
        }
    }

    void sort_by_tickets(const RowBatch& batch) {
        make_room(batch.count());
        const std::span order = ordering_.of(batch.begin, batch.length, batch.rows);
        apply(batch.begin, {order.size(), 1}, [order](std::uint64_t i) { return order[i]; });
        if (request_.is_argsort()) {
            indices_of(request_, data_, batch.begin)
                .write(0, request_.local_indices ? ordering_.within_rows(batch.length, batch.rows) : order);
        }
    }

    void sort_by_several(const RowBatch& row, unsigned threads) {
        const std::uint64_t begin = row.begin;
        const std::uint64_t count = row.length;
        make_room(count);
        HostArray own_order{request_.is_argsort() ? 0 : count, index_bytes(count)};
        const Tags order = request_.is_argsort() ? indices_of(request_, data_, begin)
                                                 : Tags{nullptr, own_order.data(), own_order.element_bytes()};
        std::vector<KeyColumn> columns{columns_.begin(), columns_.end()};
        std::ranges::transform(columns, columns.begin(), [&](const KeyColumn& each) { return each.from(begin); });
        if (!merge_by_columns(columns, count, order, threads)) {
            if (Ordering::suits(columns, count)) {
                sort_by_tickets(row);
                return;
            }
            sort_by_columns(columns, count, order, threads);
        }
        apply(begin, {count, threads},
              [order](std::uint64_t i) { return load_element(order.to, order.bytes, i) - order.base; });
    }

    void sort_with_values(std::uint64_t begin, std::uint64_t count, std::byte* sorted, unsigned threads) {
        const KeyColumn column = columns_.front().from(begin);
        const unsigned bytes = request_.value_bytes;
        if (request_.is_argsort()) {
            sort_pairs(column, count, sorted, indices_of(request_, data_, begin), threads);
        } else if (!request_.has_wide_values()) {
            sort_pairs(column, count, sorted, {data_.values + begin * bytes, values_to(begin), bytes}, threads);
        } else {
            make_room(count);
            HostArray order{count, index_bytes(count)};
            sort_pairs(column, count, sorted, {nullptr, order.data(), order.element_bytes()}, threads);
            reorder(data_.values + begin * bytes, values_to(begin), bytes, {count, threads},
                    [&](std::uint64_t i) { return order[i]; });
        }
    }

    const Request& request_;
    const HostPointers& data_;
    std::span<const KeyColumn> columns_;
    Places places_;
    Ordering ordering_{columns_};
    HostArray room_;
};

}  // namespace

void sort_on_host(const Request& request, const HostPointers& data) {
    request.has_records() ? do_records_on_host(request, data)
                          : sort_on_host_by(KeyColumns{request, data}.all(), request, data);
}

void sort_on_host_by(std::span<const KeyColumn> columns, const Request& request, const HostPointers& data) {
    share_segments(request, data, sort_grain, [&] { return SegmentSorter{request, data, columns, {}}; });
}

void partition_on_host(const Request& request, const HostPointers& data, Places places) {
    const KeyColumn keys = keys_of(request, data);
    share_segments(request, data, selection_grain(request), [&] {
        return SegmentSorter{request, data, {&keys, 1}, places};
    });
}

}  // namespace clsort
