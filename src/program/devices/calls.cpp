#include "devices/calls.hpp"

#include <algorithm>

#include "cli/status.hpp"

namespace clsort {
namespace {

clsort_array locate(const OwnedArray& array) {
    return {array.buffer(), nullptr, array.offset};
}

clsort_array locate(std::byte* array) {
    return {nullptr, array, 0};
}

/// It points into itself, so it stays where it is made.
class Translation {
public:
    template <class Array>
    Translation(const Request& request, const Operands<Array>& data) {
        call_.size = sizeof call_;
        call_.operation = static_cast<std::uint32_t>(request.job.index());
        call_.key_type = key_type_number(request.type);
        call_.descending = request.descending ? 1 : 0;
        call_.count = request.count;
        call_.value_size = request.value_bytes;
        call_.offset_size = request.segments.offset_bytes;
        call_.row_length = request.segments.row_length;
        call_.segment_count = request.segments.ragged;
        call_.flags = (request.apart ? CLSORT_APART : 0) |
                      (request.floats != FloatOrder::total ? CLSORT_NUMPY_ORDER : 0) |
                      (request.local_indices ? CLSORT_LOCAL_INDICES : 0) |
                      (request.segments.signed_offsets ? CLSORT_SIGNED_OFFSETS : 0) |
                      (request.live_signed ? CLSORT_SIGNED_LIVE_COUNT : 0);
        call_.live_count_size = request.live_bytes;
        call_.key_stride = request.records.bytes;
        call_.key_offset = request.records.key_offset;
        std::visit([this](const auto& own) { this->add(own); }, request.job);
        call_.more_keys = request.more_count() > 0 ? more_.data() : nullptr;
        call_.more_key_count = request.more_count();
        Operands<clsort_array*> fields = arrays_in(call_, job_of(request));
        for (std::size_t i = 0; i < more_.size(); ++i) {
            more_[i] = {{}, request.more[i].type, request.more[i].descending ? 1U : 0U, {}, request.more[i].offset};
            fields.more_keys[i] = &more_[i].keys;
            fields.more_out_keys[i] = &more_[i].out_keys;
        }
        for_operands([](clsort_array* to, const Array& from) { *to = locate(from); }, fields, data);
    }
    Translation(const Translation&) = delete;
    Translation& operator=(const Translation&) = delete;

    [[nodiscard]] const clsort_request* request() const { return &call_; }

private:
    void add(const job::Sort& /*sort*/) {}
    void add(const job::Argsort& /*argsort*/) {}
    void add(const job::Top& top) { call_.top = top.k; }
    void add(const job::Groups& groups) { call_.top = groups.room; }
    void add(const job::Gather& gather) { call_.source_count = gather.sources; }
    void add(const job::Starts& starts) { call_.query_count = starts.count; }
    void add(const job::Scan& scan) { call_.flags |= scan.inclusive ? CLSORT_INCLUSIVE : 0; }

    void add(const job::Ranks& ranks) {
        call_.top = ranks.count;
        call_.flags |= ranks.quantiles ? CLSORT_QUANTILES : 0;
    }

    void add(const job::Search& search) {
        call_.query_count = search.queries;
        call_.flags |= search.inclusive ? CLSORT_INCLUSIVE : 0;
    }

    void add(const job::Reduce& reduce) {
        call_.top = reduce.room;
        call_.value_type = reduce.value_type;
        call_.reduction = reduce.reduction;
        call_.group_count_size = reduce.total_bytes;
    }

    clsort_request call_{};
    std::array<clsort_keys, most_more_keys> more_{};
};

}  // namespace

void check_status(clsort_status status) {
    if (status != CLSORT_OK) {
        throw_for_status(status, clsort_last_error());
    }
}

OwnedSorter call_create(const clsort_setup& setup) {
    clsort_sorter* sorter = nullptr;
    check_status(clsort_create_with(&setup, &sorter));
    return OwnedSorter{sorter};
}

void use_method(clsort_sorter& sorter, const Method& method) {
    const std::uint64_t local_size =
        method.local_size == drivers_choice ? CLSORT_DRIVERS_CHOICE : method.local_size.value_or(0);
    check_status(clsort_set_text_option(&sorter, CLSORT_OPTION_ALGORITHM, std::string{method.name()}.c_str()));
    check_status(clsort_set_text_option(&sorter, CLSORT_OPTION_TUNING, method.tuning.c_str()));
    check_status(clsort_set_option(&sorter, CLSORT_OPTION_LOCAL_SIZE, local_size));
    check_status(clsort_set_option(&sorter, CLSORT_OPTION_DEVICE_MEMORY,
                                   method.memory_limit == uncapped ? 0 : method.memory_limit));
}

void call_enqueue(clsort_sorter& sorter, const Request& request, const OwnedData& data) {
    check_status(clsort_enqueue(&sorter, Translation{request, data}.request(), 0, nullptr, nullptr));
}

void call_sort_host(clsort_sorter& sorter, const Request& request, const HostPointers& data) {
    check_status(clsort_sort_host(&sorter, Translation{request, data}.request()));
}

void call_for_each_row(clsort_sorter& sorter, const Request& request, std::byte* keys) {
    const std::uint64_t length = request.mean_length();
    clsort_request call = *Translation{{request.type, length, request.descending}, HostPointers{}}.request();
    for (std::uint64_t at = 0; at < request.count; at += length) {
        call.keys.host = keys + at * request.type.bytes;
        check_status(clsort_sort_host(&sorter, &call));
    }
}

void call_enqueue(clsort_sorter& sorter, const Method& method, const Request& request, const OwnedData& data) {
    use_method(sorter, method);
    call_enqueue(sorter, request, data);
}

void call_sort_host(clsort_sorter& sorter, const Method& method, const Request& request, const HostPointers& data) {
    use_method(sorter, method);
    call_sort_host(sorter, request, data);
}

}  // namespace clsort
