// Jobs on records, on a device. The GPU's sorts move a record of two equal halves as they would a key and its value.
// For any other job, kernels/jobs/records/Fields.cl copies the keys to arrays, and a plain job works on those.
#include <array>
#include <optional>

#include "jobs/gather/gatherer.hpp"
#include "jobs/job.hpp"

namespace clsort {
namespace {

bool sorts_as_pairs(const Problem& problem) {
    const Request& request = problem.request;
    const unsigned half = request.type.bytes;
    return request.is<job::Sort>() && !problem.alone && half >= 4 && request.records.bytes == 2 * half &&
           request.records.key_offset % half == 0 && request.more_count() == 0 && request.floats == FloatOrder::total;
}

class PairedRecordsDriver final : public Driver {
public:
    explicit PairedRecordsDriver(const BuildContext& context) : Driver{context} {
        Request pairs = request_;
        pairs.value_bytes = request_.type.bytes;
        pairs.records.paired = true;
        pairs_ = make_inner_driver(context, pairs, scratch_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        // Its kernels count whole records.
        const unsigned units = request_.records.bytes / unit_of(request_.records.bytes);
        DeviceData whole = data;
        whole.keys.offset /= units;
        whole.out_keys.offset /= units;
        pairs_->enqueue(chain, whole, arena);
    }

private:
    std::unique_ptr<Driver> pairs_;
};

class FieldsDriver final : public Driver {
public:
    explicit FieldsDriver(const BuildContext& context)
        : Driver{context},
          sharing_{context.problem.with({u32})},
          span_{context, scratch_},
          read_{sharing_.kernel(context, "jobs/records/Fields.cl", "read_fields")} {
        for (std::size_t number = 0; number < fields_; ++number) {
            const KeyField field = request_.field(number);
            columns_[number] = scratch_.take(request_.count * field.type.bytes);
            widths_ |= std::uint64_t{field.type.bytes} << 8 * number;
            offsets_ |= std::uint64_t{field.offset} << 8 * number;
        }
        Request plain = request_.without_records();
        if (request_.is<job::Sort>()) {
            plain.apart = false;
            if (fields_ == 1 && (record_bytes_ == 4 || record_bytes_ == 8)) {
                // The records are the values, and nobody sees the sorted keys.
                plain.value_bytes = record_bytes_;
                plain.floats = plain.floats == FloatOrder::total ? FloatOrder::total : FloatOrder::numpy_lossy;
            } else {
                plain.job = job::Argsort{};
                plain.value_bytes = order_bytes_;
                order_ = scratch_.take(request_.count * order_bytes_);
                copy_ = scratch_.take(request_.apart ? 0 : request_.count * record_bytes_);
                gatherer_.emplace(context, order_bytes_, record_bytes_);
            }
        }
        plain_ = make_inner_driver(context, plain, scratch_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const SpanArgument span = span_.find(chain, data, regions, arena);
        const unsigned unit = unit_of(record_bytes_);
        const DeviceArray sorted = request_.apart ? data.out_keys : data.keys;
        DeviceData plain = data;
        // The records are copied as they are read, to where a gather or a sort in place will take them from.
        DeviceArray copy = regions.at(copy_, unit);
        if (gatherer_) {
            plain.values = regions.at(order_, order_bytes_);
        } else if (request_.is<job::Sort>()) {
            plain.values = sorted;
            copy = data.out_keys;
        }
        std::array<DeviceArray, most_more_keys + 1> columns{};
        for (std::size_t number = 0; number < fields_; ++number) {
            columns[number] = regions.at(columns_[number]);
            keys_in(plain, number) = regions.at(columns_[number], request_.field(number).type.bytes);
        }
        const auto in_bytes = [unit](DeviceArray array) { return DeviceArray{array.buffer, array.offset * unit}; };
        chain.launch(read_, sharing_.over(request_.count), span, in_bytes(data.keys), cl_uint{record_bytes_}, widths_,
                     offsets_, std::tuple_cat(columns), in_bytes(copy));
        plain_->enqueue(chain, plain, arena);
        if (gatherer_) {
            gatherer_->gather(chain, span, plain.values, request_.apart ? data.keys : copy, request_.count, sorted,
                              arena);
        }
    }

private:
    std::size_t fields_ = request_.more_count() + 1;
    unsigned record_bytes_ = request_.records.bytes;
    unsigned order_bytes_ = index_bytes(request_.count);
    Sharing sharing_;
    SpanFinder span_;
    cl::Kernel read_;
    cl_ulong widths_ = 0, offsets_ = 0;
    std::array<Scratch::Region, most_more_keys + 1> columns_{};
    Scratch::Region order_, copy_;
    std::optional<Gatherer> gatherer_;
    std::unique_ptr<Driver> plain_;
};

}  // namespace

extern const Operation records_operation{
    .name = "records",
    .kernels = Kernels::both,
    .build =
        [](const BuildContext& context) {
            return sorts_as_pairs(context.problem) ? build_driver<PairedRecordsDriver>(context)
                                                   : build_driver<FieldsDriver>(context);
        },
    .takes = [](const Problem& problem) { return problem.request.has_records() && !problem.request.records.paired; },
    .trial_cases = brief_trial_case,
};

}  // namespace clsort
