// Sorts and argsorts in host memory.
#include <optional>

#include "host/gather.hpp"
#include "host/pairs.hpp"
#include "host/ties.hpp"
#include "jobs/common.hpp"

namespace clsort {
namespace {

/// Up to this many keys, sorting tickets is quicker than clearing and summing counters.
constexpr std::uint64_t most_tickets = 2048;

/// Sorts the segments of one request that one thread is given.
class SegmentSorter {
public:
    SegmentSorter(const Request& request, const HostPointers& data)
        : request_{request}, data_{data}, columns_{columns_of(request, data)} {}

    void operator()(std::uint64_t /*segment*/, std::uint64_t begin, std::uint64_t count, unsigned threads) {
        if ((request_.has_values() || columns_.size() > 1) && count <= most_tickets) {
            sort_by_tickets(begin, count);
            return;
        }
        if (columns_.size() > 1) {
            sort_by_several(begin, count, threads);
            return;
        }
        const KeyColumn column = columns_.front().from(begin);
        std::byte* const sorted = request_.moves_keys()
                                      ? (request_.apart ? data_.out_keys : data_.keys) + begin * column.type.bytes
                                      : nullptr;
        if (request_.is_keys_alone()) {
            sort_keys_stably(column, count, sorted, threads);
            return;
        }
        const SavedTies ties{column, sorted != nullptr ? count : 0, threads};
        sort_with_values(begin, count, sorted, threads);
        ties.put_back(sorted);
    }

private:
    /// Where a segment's values or indices go.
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
        copy_bytes(to, moved, moved != to ? count * bytes : 0);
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
            std::byte* const own = i == 0 ? data_.keys : data_.more_keys[i - 1];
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

    void sort_by_tickets(std::uint64_t begin, std::uint64_t count) {
        if (!ordering_) {
            ordering_.emplace(columns_, std::min(request_.count, most_tickets));
        }
        make_room(count);
        const auto index_at = [order = ordering_->of(begin, count).data()](std::uint64_t i) { return order[i]; };
        apply(begin, {count, 1}, index_at);
        if (!request_.is_argsort()) {
            return;
        }
        with_unsigned(request_.value_bytes,
                      [&, base = request_.local_indices ? 0 : begin, to = values_to(begin)](auto index) {
                          for (std::uint64_t i = 0; i < count; ++i) {
                              store_element(to, sizeof index, i, base + index_at(i));
                          }
                      });
    }

    void sort_by_several(std::uint64_t begin, std::uint64_t count, unsigned threads) {
        make_room(count);
        HostArray own_order{request_.is_argsort() ? 0 : count, index_bytes(count)};
        const Tags order = request_.is_argsort() ? Tags{nullptr, values_to(begin), request_.value_bytes,
                                                        request_.local_indices ? 0 : begin}
                                                 : Tags{nullptr, own_order.data(), own_order.element_bytes()};
        std::vector<KeyColumn> columns = columns_;
        std::ranges::transform(columns, columns.begin(), [&](const KeyColumn& each) { return each.from(begin); });
        sort_by_columns(columns, count, order, threads);
        apply(begin, {count, threads},
              [order](std::uint64_t i) { return load_element(order.to, order.bytes, i) - order.base; });
    }

    void sort_with_values(std::uint64_t begin, std::uint64_t count, std::byte* sorted, unsigned threads) {
        const KeyColumn column = columns_.front().from(begin);
        const unsigned bytes = request_.value_bytes;
        const Tags positions{nullptr, values_to(begin), bytes, request_.local_indices ? 0 : begin};
        if (request_.is_argsort()) {
            sort_pairs(column, count, sorted, positions, threads);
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
    std::vector<KeyColumn> columns_;
    std::optional<Ordering> ordering_;
    HostArray room_;
};

}  // namespace

std::vector<KeyColumn> columns_of(const Request& request, const HostPointers& data) {
    std::vector<KeyColumn> columns{{data.keys, request.type, request.descending, request.floats}};
    for (std::size_t i = 0; i < request.more_count(); ++i) {
        columns.push_back({data.more_keys[i], request.more[i].key_type(), request.more[i].descending, request.floats});
    }
    return columns;
}

void sort_on_host(const Request& request, const HostPointers& data) {
    share_segments(request, data, sort_grain, [&] { return SegmentSorter{request, data}; });
}

}  // namespace clsort
