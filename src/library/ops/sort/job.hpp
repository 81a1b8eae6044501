// What other jobs have in common with a sort.
#pragma once

#include <clsort/clsort.h>

#include <vector>

#include "model/request.hpp"

namespace clsort {

inline constexpr unsigned most_value_bytes = 256;

/// Takes the value_size, which must be that of an index. It may be 0 if the job can do without and there are no values.
void read_index_size(const clsort_request& given, bool optional, Request& request);

/// The keys, which are only read, and any offsets and live count.
Operands<Use> input_operands(const Request& request);

/// A key's rank, and where it is.
struct Ranked {
    std::uint64_t rank;
    std::uint64_t index;

    bool operator<(const Ranked& other) const { return rank != other.rank ? rank < other.rank : index < other.index; }
};

/// A segment's keys in host memory, as they lie.
std::vector<Ranked> ranked_segment(const Request& request, const HostPointers& data, std::uint64_t segment);

void sort_on_host(const Request& request, const HostPointers& data);

}  // namespace clsort
