// Sorts of records on the host's cores, by any number of fields of NumPy's dtypes.
#include <vector>

#include "api/validate.hpp"
#include "host/fields.hpp"
#include "host/stripes.hpp"
#include "jobs/records/host.hpp"
#include "native/direct.hpp"

namespace clsort::python {
namespace {

class HostFields {
public:
    /// Each field is a dtype that the library sorts, an offset, and whether it is descending.
    HostFields(unsigned record_bytes, const nb::tuple& fields) : record_bytes_{record_bytes} {
        for (const nb::handle field : fields) {
            const Dtype dtype{field[0]};
            const auto offset = nb::cast<unsigned>(field[1]);
            const bool descending = is_true(field[2]);
            require_argument(dtype.keys != nullptr && offset + dtype.bytes <= record_bytes,
                             "a field is no key within its record");
            const Conversion conversion{dtype.swapped, dtype.is_time() && !descending, dtype.kind == 'b'};
            fields_.push_back({offset, {nullptr, *dtype.keys, descending, FloatOrder::numpy}});
            if (conversion.changes_keys()) {
                fields_.back().convert = [conversion, bytes = dtype.bytes](std::byte* keys, std::uint64_t count) {
                    conversion.apply(keys, bytes, count);
                };
            }
        }
    }

    /// Does a sort or an argsort of such records.
    void run(const clsort_request& given) const {
        const Call call = read_call(&given);
        HostInput input = check_host_input(call.request, host_arrays(call));
        input.request.records.bytes = record_bytes_;
        run_directly(input.request.count, [&] { sort_records_on_host(fields_, input.request, input.data); });
    }

    /// The direct function of a sort, or else of an argsort.
    [[nodiscard]] nb::object sort(nb::handle a, nb::handle axis, bool indirect) const {
        const NdArray array{a};
        const auto lines = nb::isinstance<nb::tuple>(axis) ? std::nullopt : Lines::of_records(array, axis);
        if (!lines || lines->bytes != record_bytes_) {
            return nb::none();
        }
        const NdArray result = lines->results(lines->length, indirect ? index_dtype() : array.dtype);
        const auto sort_block = [&](std::uint64_t first, std::uint64_t rows, Starts records) {
            std::byte* const to = result.data + first * lines->length * result.dtype.bytes;
            const Request request{.count = rows * lines->length,
                                  .job = indirect ? job::Parameters{job::Argsort{}} : job::Sort{},
                                  .value_bytes = indirect ? unsigned{sizeof(Step)} : 0,
                                  .segments = {lines->length},
                                  .apart = !indirect,
                                  .local_indices = true,
                                  .records = {record_bytes_}};
            sort_records_on_host(fields_, request, {.keys = records[0], .values = to, .out_keys = to});
        };
        run_directly(result.size, [&] { for_blocks({&*lines, 1}, sort_grain, nullptr, sort_block); });
        return result.object;
    }

private:
    unsigned record_bytes_;
    std::vector<RecordField> fields_;
};

}  // namespace

void bind_records(nb::module_& module) {
    nb::class_<HostFields>(module, "HostFields")
        .def(nb::init<unsigned, const nb::tuple&>())
        .def("run", &HostFields::run)
        .def("sort", &HostFields::sort, nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace clsort::python
