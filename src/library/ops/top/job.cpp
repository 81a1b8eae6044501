#include "ops/top/job.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "host/gather.hpp"
#include "host/selection.hpp"
#include "ops/sort/job.hpp"

namespace clsort {
namespace {

void read_top(const clsort_request& given, Request& request) {
    read_index_size(given, true, request);
    request.payload = Payload::top;
    request.top = request.is_segmented() ? given.top : std::min(given.top, given.count);
    request.value_bytes = given.value_size > 0 ? given.value_size : index_bytes(request.count);
}

Operands<Use> top_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    const std::uint64_t size = request.segment_count() * request.top;
    const bool sparse = request.has_offsets() || request.live_bytes > 0 || request.top > request.mean_length();
    uses.values = {"indices", size, request.value_bytes, false, true, sparse};
    uses.out_keys = {"top keys", size, request.type.bytes, false, true, sparse, true};
    return uses;
}

/// Finds the first keys of the segments that one thread is given.
class TopFinder {
public:
    TopFinder(const Request& request, const HostPointers& data) : request_{request}, data_{data} {}

    void operator()(std::uint64_t segment, std::uint64_t begin, std::uint64_t count, unsigned threads) {
        const KeyColumn column = columns_of(request_, data_).front().from(begin);
        const std::uint64_t top = std::min(request_.top, count);
        if (count < 1024 || top > count / 4) {
            sort_positions(column, count);
            write(column, segment, begin, top, [&](std::uint64_t place) { return order_[place]; });
            return;
        }
        const std::vector<std::uint64_t> listed = shortlist(column, count, top, threads);
        keys_.make_room(listed.size(), column.type.bytes);
        gather_elements(column.keys, keys_.data(), column.type.bytes, 0, listed.size(),
                        [&](auto i) { return listed[i]; });
        sort_positions({keys_.data(), column.type, column.descending, column.floats}, listed.size());
        write(column, segment, begin, top, [&](std::uint64_t place) { return listed[order_[place]]; });
    }

private:
    void sort_positions(const KeyColumn& column, std::uint64_t count) {
        order_.make_room(count, sizeof(std::uint64_t));
        Request argsort{column.type, count, column.descending, Payload::indices, sizeof(std::uint64_t)};
        argsort.floats = column.floats;
        sort_on_host(argsort, {const_cast<std::byte*>(column.keys), order_.data()});
    }

    template <class PositionAt>
    void write(const KeyColumn& column, std::uint64_t segment, std::uint64_t begin, std::uint64_t top,
               PositionAt position_at) const {
        const std::uint64_t first = segment * request_.top;
        const std::uint64_t base = request_.local_indices ? 0 : begin;
        parallel_ranges(top, light_grain, [&](std::uint64_t from, std::uint64_t to) {
            if (data_.out_keys != nullptr) {
                gather_elements(column.keys, data_.out_keys + first * column.type.bytes, column.type.bytes, from, to,
                                position_at);
            }
            for (std::uint64_t place = from; data_.values != nullptr && place < to; ++place) {
                store_element(data_.values, request_.value_bytes, first + place, base + position_at(place));
            }
        });
    }

    const Request& request_;
    const HostPointers& data_;
    HostArray keys_, order_;
};

void top_on_host(const Request& request, const HostPointers& data) {
    if (request.top > 0) {
        share_segments(request, data, 2 * light_grain, [&] { return TopFinder{request, data}; });
    }
}

}  // namespace

constinit const std::array<Job, 1> top_jobs{
    {{CLSORT_TOP, CLSORT_NUMPY_ORDER | CLSORT_LOCAL_INDICES, read_top, top_operands, top_on_host}}};

}  // namespace clsort
