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
    call.operation = request.payload == Payload::indices ? CLSORT_ARGSORT : CLSORT_SORT;
    call.operation = request.payload == Payload::top ? std::uint32_t{CLSORT_TOP} : call.operation;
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

void check(clsort_status status) {
    switch (status) {
        case CLSORT_OK: return;
        case CLSORT_WRONG_RESULT:
        case CLSORT_DEVICE_FAILURE: throw DeviceFailure{Fault::failure, "{}", clsort_last_error()};
        case CLSORT_OUT_OF_MEMORY: throw TooLittleMemory{Fault::failure, "{}", clsort_last_error()};
        default: throw Refusal{Fault::usage, "{}", clsort_last_error()};
    }
}

}  // namespace

void call_enqueue(clsort_sorter& sorter, const Method& method, const Request& request, const DeviceData& data) {
    const clsort_request call = to_c(request, data);
    sorter.change_settings([&](auto& settings) { settings.method = method; });
    check(clsort_enqueue(&sorter, &call, 0, nullptr, nullptr));
}

void call_sort_host(clsort_sorter& sorter, const Method& method, const Request& request, const HostPointers& data) {
    const clsort_request call = to_c(request, data);
    sorter.change_settings([&](auto& settings) { settings.method = method; });
    check(clsort_sort_host(&sorter, &call));
}

}  // namespace clsort
