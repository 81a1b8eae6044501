// The structures and numbers of clsort.h with which the package describes a job.
#include <clsort/clsort.h>

#include <bit>

#include "jobs/common.hpp"
#include "native/arrays.hpp"

namespace clsort::python {

void bind_requests(nb::module_& module) {
#define CLSORT_NUMBER(name) module.attr(#name) = int{CLSORT_##name}
    CLSORT_NUMBER(SORT);
    CLSORT_NUMBER(ARGSORT);
    CLSORT_NUMBER(TOP);
    CLSORT_NUMBER(RANKS);
    CLSORT_NUMBER(GROUPS);
    CLSORT_NUMBER(GATHER);
    CLSORT_NUMBER(SEARCH);
    CLSORT_NUMBER(STARTS);
    CLSORT_NUMBER(REDUCE);
    CLSORT_NUMBER(SCAN);
    CLSORT_NUMBER(APART);
    CLSORT_NUMBER(NUMPY_ORDER);
    CLSORT_NUMBER(LOCAL_INDICES);
    CLSORT_NUMBER(INCLUSIVE);
    CLSORT_NUMBER(SIGNED_OFFSETS);
    CLSORT_NUMBER(SIGNED_LIVE_COUNT);
    CLSORT_NUMBER(DEVICE_FAILURE);
#undef CLSORT_NUMBER
    module.attr("MOST_KEY_ARRAYS") = 1 + most_more_keys;
    module.attr("MOST_VALUE_BYTES") = most_value_bytes;
    nb::dict reductions;
    reductions["sum"] = int{CLSORT_SUM};
    reductions["min"] = int{CLSORT_MIN};
    reductions["max"] = int{CLSORT_MAX};
    reductions["count"] = int{CLSORT_COUNT};
    module.attr("REDUCTIONS") = reductions;

    nb::class_<clsort_array>(module, "Array")
        .def_static("on_host",
                    [](nb::handle array) {
                        return clsort_array{nullptr, NdArray{array}.data, 0};
                    })
        .def_static("in_buffer", [](std::uintptr_t buffer, std::uint64_t offset) {
            return clsort_array{std::bit_cast<_cl_mem*>(buffer), nullptr, offset};
        });

    nb::class_<clsort_keys>(module, "Keys")
        .def("__init__",
             [](clsort_keys* self, const clsort_array& keys, std::uint32_t key_type, bool descending) {
                 *self = {keys, key_type, descending ? 1U : 0U, {}, 0};
             })
        .def_static("field",
                    [](std::uint32_t offset, std::uint32_t key_type, bool descending) {
                        return clsort_keys{{}, key_type, descending ? 1U : 0U, {}, offset};
                    })
        .def_rw("out_keys", &clsort_keys::out_keys);

#define CLSORT_FIELD(name) def_rw(#name, &clsort_request::name)
    nb::class_<clsort_request>(module, "Request")
        .def("__init__",
             [](clsort_request* self, std::uint32_t operation, std::uint32_t key_type, bool descending,
                std::uint64_t count) {
                 *self = {};
                 self->size = sizeof *self;
                 self->operation = operation;
                 self->key_type = key_type;
                 self->descending = descending ? 1 : 0;
                 self->count = count;
             })
        .CLSORT_FIELD(operation)
        .CLSORT_FIELD(count)
        .CLSORT_FIELD(keys)
        .CLSORT_FIELD(values)
        .CLSORT_FIELD(value_size)
        .CLSORT_FIELD(offset_size)
        .CLSORT_FIELD(row_length)
        .CLSORT_FIELD(segment_count)
        .CLSORT_FIELD(offsets)
        .CLSORT_FIELD(top)
        .CLSORT_FIELD(top_keys)
        .CLSORT_FIELD(flags)
        .CLSORT_FIELD(live_count_size)
        .CLSORT_FIELD(live_count)
        .CLSORT_FIELD(out_keys)
        .CLSORT_FIELD(out_values)
        .CLSORT_FIELD(ranks)
        .CLSORT_FIELD(group_count)
        .CLSORT_FIELD(source_count)
        .CLSORT_FIELD(queries)
        .CLSORT_FIELD(query_count)
        .CLSORT_FIELD(total)
        .CLSORT_FIELD(reduction)
        .CLSORT_FIELD(group_count_size)
        .CLSORT_FIELD(value_type)
        .CLSORT_FIELD(key_stride)
        .CLSORT_FIELD(key_offset);
#undef CLSORT_FIELD
}

}  // namespace clsort::python
