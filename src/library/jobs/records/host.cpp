#include "jobs/records/host.hpp"

#include "host/kept_scratch.hpp"
#include "host/record_order.hpp"
#include "jobs/job.hpp"
#include "jobs/on_host.hpp"

namespace clsort {
namespace {

/// Sorts the segments of one request that one thread is given.
class RecordSorter {
public:
    RecordSorter(RecordFields fields, const Request& request, const HostPointers& data)
        : fields_{fields}, request_{request}, data_{data}, records_{data.keys, request.records.bytes} {}

    void operator()(const RowBatch& batch) {
        const std::span order = rows_.order(records_.from(batch.begin), batch.length, batch.rows,
                                            request_.is_argsort() && request_.local_indices);
        if (request_.is_argsort()) {
            indices_of(request_, data_, batch.begin).write(0, order);
        } else {
            move(batch.begin, order.size(), order.data(), 1);
        }
    }

    void operator()(std::uint64_t /*segment*/, std::uint64_t begin, std::uint64_t count, unsigned threads) {
        const RecordArray own = records_.from(begin);
        if (request_.is_argsort()) {
            order_records(own, fields_, count, indices_of(request_, data_, begin), threads);
        } else if ((own.bytes == 4 || own.bytes == 8) && fit_one_word(fields_)) {
            order_records(own, fields_, count, {own.first, sorted(begin), own.bytes}, threads);
        } else {
            HostArray order{count, index_bytes(count)};
            order_records(own, fields_, count, {nullptr, order.data(), order.element_bytes()}, threads);
            order.element_bytes() == 4 ? move(begin, count, order.as<std::uint32_t>(), threads)
                                       : move(begin, count, order.as<std::uint64_t>(), threads);
        }
    }

private:
    [[nodiscard]] std::byte* sorted(std::uint64_t begin) const {
        return (request_.apart ? data_.out_keys : data_.keys) + begin * records_.bytes;
    }

    /// In place, only the records from the first that moves to the last are copied.
    template <class Index>
    void move(std::uint64_t begin, std::uint64_t end, const Index* order, unsigned threads) const {
        const unsigned bytes = records_.bytes;
        std::uint64_t first = 0;
        const std::byte* from = records_.from(begin).first;
        std::optional<KeptScratch> copy;
        if (!request_.apart) {
            while (first < end && order[first] == first) {
                ++first;
            }
            while (first < end && order[end - 1] == end - 1) {
                --end;
            }
            auto* const room = copy.emplace((end - first) * bytes).template as<std::byte>();
            copy_bytes(room, from + first * bytes, (end - first) * bytes);
            from = room;
        }
        Stripes{end - first, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t low, std::uint64_t high) {
            gather_elements(from, sorted(begin + first), bytes, low, high,
                            [first, moved = order + first](std::uint64_t i) { return moved[i] - first; });
        });
    }

    RecordFields fields_;
    const Request& request_;
    const HostPointers& data_;
    RecordArray records_;
    RecordRows rows_{fields_};
};

/// Copies each field of the segments' records to an array, and does the job on those.
void do_on_columns(RecordFields fields, const Request& request, HostPointers data) {
    const std::uint64_t first = segment_begin(request, data.offsets, 0);
    const std::uint64_t count = segment_begin(request, data.offsets, request.segment_count()) - first;
    const RecordArray records{data.keys, request.records.bytes};
    std::vector<HostArray> columns;
    for (const RecordField& field : fields) {
        const unsigned bytes = field.kind.type.bytes;
        std::byte* const column = columns.emplace_back(first + count, bytes).data();
        parallel_ranges(count, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
            records.from(first + begin)
                .read(
                    field, end - begin, [](std::uint64_t i) { return i; }, column + (first + begin) * bytes);
        });
        keys_in(data, columns.size() - 1) = column;
    }
    job_of(request).on_host(request.without_records(), data);
}

}  // namespace

void do_records_on_host(const Request& request, const HostPointers& data) {
    std::vector<RecordField> fields;
    for (std::size_t number = 0; number <= request.more_count(); ++number) {
        const KeyField field = request.field(number);
        fields.push_back({field.offset, {nullptr, field.type, field.descending, request.floats}});
    }
    const bool gives_keys = !request.is<job::Sort>() && (request.apart || !request.is_argsort());
    gives_keys ? do_on_columns(fields, request, data) : sort_records_on_host(fields, request, data);
}

void sort_records_on_host(RecordFields fields, const Request& request, const HostPointers& data) {
    share_segments(request, data, sort_grain, [&] { return RecordSorter{fields, request, data}; });
}

}  // namespace clsort
