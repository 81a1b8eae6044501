#include "caller/calls.hpp"

#include <algorithm>

namespace clsort {
namespace {

clsort_array locate(const DeviceArray& array) {
    return {array.buffer(), nullptr, array.offset};
}

clsort_array locate(std::byte* array) {
    return {nullptr, array, 0};
}

template <class Array>
clsort_request to_c(const Request& request, const Operands<Array>& data) {
    clsort_request call{};
    call.size = sizeof call;
    call.operation = request.job_number();
    call.key_type = static_cast<std::uint32_t>(std::ranges::find(key_types, request.type) - key_types.begin() + 1);
    call.descending = request.descending ? 1 : 0;
    call.count = request.count;
    call.value_size = request.value_bytes;
    call.offset_size = request.segments.offset_bytes;
    call.row_length = request.segments.row_length;
    call.segment_count = request.segments.ragged;
    call.top = request.top;
    for_operands([](clsort_array* to, const Array& from) { *to = locate(from); },
                 Operands<clsort_array*>{&call.keys, &call.values, &call.offsets, &call.top_keys}, data);
    return call;
}

}  // namespace

void check_status(clsort_status status) {
    switch (status) {
        case CLSORT_OK: return;
        case CLSORT_WRONG_RESULT:
        case CLSORT_DEVICE_FAILURE: throw DeviceFailure{Fault::failure, "{}", clsort_last_error()};
        case CLSORT_OUT_OF_MEMORY: throw TooLittleMemory{Fault::failure, "{}", clsort_last_error()};
        case CLSORT_NO_DEVICE: throw Error{Fault::no_device, "{}", clsort_last_error()};
        default: throw Refusal{Fault::usage, "{}", clsort_last_error()};
    }
}

OwnedSorter call_create(const clsort_setup& setup) {
    clsort_sorter* sorter = nullptr;
    check_status(clsort_create_with(&setup, &sorter));
    return OwnedSorter{sorter};
}

void use_method(clsort_sorter& sorter, const Method& method) {
    const std::uint64_t local_size = method.local_size == drivers_choice ? CLSORT_DRIVERS_CHOICE : method.local_size.value_or(0);
    check_status(clsort_set_text_option(&sorter, CLSORT_OPTION_ALGORITHM, std::string{info(method.algorithm).name}.c_str()));
    check_status(clsort_set_text_option(&sorter, CLSORT_OPTION_TUNING, method.tuning.c_str()));
    check_status(clsort_set_option(&sorter, CLSORT_OPTION_LOCAL_SIZE, local_size));
    check_status(clsort_set_option(&sorter, CLSORT_OPTION_DEVICE_MEMORY, method.memory_limit == uncapped ? 0 : method.memory_limit));
}

void call_enqueue(clsort_sorter& sorter, const Method& method, const Request& request, const DeviceData& data) {
    const clsort_request call = to_c(request, data);
    use_method(sorter, method);
    check_status(clsort_enqueue(&sorter, &call, 0, nullptr, nullptr));
}

void call_sort_host(clsort_sorter& sorter, const Method& method, const Request& request, const HostPointers& data) {
    const clsort_request call = to_c(request, data);
    use_method(sorter, method);
    check_status(clsort_sort_host(&sorter, &call));
}

}  // namespace clsort
