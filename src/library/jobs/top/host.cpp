#include "jobs/top/host.hpp"

#include "host/gather.hpp"
#include "host/ordering.hpp"
#include "host/pairs.hpp"
#include "host/selection.hpp"
#include "jobs/on_host.hpp"
#include "jobs/records/host.hpp"

namespace clsort {
namespace {

/// Finds the first keys of the segments that one thread is given.
class TopFinder {
public:
    TopFinder(const Request& request, const HostPointers& data)
        : request_{request}, data_{data}, k_{request.own<job::Top>().k}, keys_{keys_of(request, data)} {}

    void operator()(const RowBatch& batch) {
        const std::span order = ordering_.of(batch.begin, batch.length, batch.rows);
        with_unsigned(keys_.type.bytes, [&](auto key) {
            for (std::size_t row = 0, length = batch.length; row < batch.rows; ++row) {
                write<sizeof key>(batch.segment + row, batch.begin + row * length, 0,
                                  std::min<std::uint64_t>(k_, length),
                                  [&](std::uint64_t place) { return order[row * length + place] - row * length; });
            }
        });
    }

    void operator()(std::uint64_t segment, std::uint64_t begin, std::uint64_t count, unsigned threads) {
        KeyColumn column = keys_.from(begin);
        const std::uint64_t top = std::min(k_, count);
        std::vector<std::uint64_t> listed;
        if (top <= count / 4) {
            listed = shortlist(column, count, top, threads);
            count = listed.size();
            std::byte* const room = listed_keys_.make(count * column.type.bytes);
            gather_elements(column.keys, room, column.type.bytes, 0, count, [&](auto i) { return listed[i]; });
            column.keys = room;
        }
        std::uint64_t* const order = order_.make(count);
        sort_pairs(column, count, nullptr, {nullptr, reinterpret_cast<std::byte*>(order), sizeof *order},
                   cores_for(count, sort_grain));
        parallel_ranges(top, light_grain, [&](std::uint64_t from, std::uint64_t to) {
            with_unsigned(column.type.bytes, [&](auto key) {
                write<sizeof key>(segment, begin, from, to, [&](std::uint64_t place) {
                    return listed.empty() ? order[place] : listed[order[place]];
                });
            });
        });
    }

private:
    template <unsigned key_bytes, class PositionAt>
    void write(std::uint64_t segment, std::uint64_t begin, std::uint64_t from, std::uint64_t to,
               PositionAt position_at) const {
        for (std::uint64_t place = from; place < to; ++place) {
            const std::uint64_t position = position_at(place);
            if (data_.out_keys != nullptr) {
                store_element(data_.out_keys, key_bytes, segment * k_ + place,
                              load_element(keys_.keys, key_bytes, begin + position));
            }
            if (data_.values != nullptr) {
                store_element(data_.values, request_.value_bytes == 4 ? 4 : 8, segment * k_ + place,
                              request_.local_indices ? position : begin + position);
            }
        }
    }

    const Request& request_;
    const HostPointers& data_;
    std::uint64_t k_;
    KeyColumn keys_;
    Ordering ordering_{{&keys_, 1}};
    SmallArray<std::byte, 2048> listed_keys_;
    SmallArray<std::uint64_t, 256> order_;
};

}  // namespace

void top_on_host(const Request& request, const HostPointers& data) {
    if (request.has_records()) {
        do_records_on_host(request, data);
    } else if (request.own<job::Top>().k > 0) {
        share_segments(request, data, selection_grain(request), [&] { return TopFinder{request, data}; });
    }
}

}  // namespace clsort
