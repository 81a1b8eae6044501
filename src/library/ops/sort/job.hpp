// What other jobs have in common with a sort.
#pragma once

#include <clsort/clsort.h>

#include "host/ordering.hpp"
#include "model/request.hpp"

namespace clsort {

inline constexpr unsigned most_value_bytes = 256;

/// Takes the value_size, which must be that of an index. It may be 0 if the job can do without and there are no values.
void read_index_size(const clsort_request& given, bool optional, Request& request);

/// The keys, which are only read, and any offsets and live count.
Operands<Use> input_operands(const Request& request);

/// Calls visit(segment, begin, count) for each segment in host memory that has keys.
template <class Visit>
void for_segments(const Request& request, const HostPointers& data, Visit visit) {
    for (std::uint64_t segment = 0, segments = request.segment_count(); segment < segments; ++segment) {
        const std::uint64_t begin = segment_begin(request, data.offsets, segment);
        if (const std::uint64_t end = segment_begin(request, data.offsets, segment + 1); begin < end) {
            visit(segment, begin, end - begin);
        }
    }
}

std::uint64_t longest_segment(const Request& request, const HostPointers& data);

/// For each segment of the request.
Ordering ordering_for(const Request& request, const HostPointers& data);

void sort_on_host(const Request& request, const HostPointers& data);

}  // namespace clsort
