// What several jobs have in common.
#pragma once

#include <clsort/clsort.h>

#include "jobs/job.hpp"

namespace clsort {

/// Of a value, or of a record.
inline constexpr unsigned most_value_bytes = 256;

/// Keeps every size in bytes far from overflow.
inline constexpr std::uint64_t most_elements = std::uint64_t{1} << 48;

/// Checks how many results are `wanted` for each segment, and returns how many there are.
std::uint64_t read_result_count(const clsort_request& given, const Request& request, std::uint64_t wanted);

/// Takes the value_size, which must be that of an index. It may be 0 if the job can do without and there are no values.
void read_index_size(const clsort_request& given, bool optional, Request& request);

/// The records, or the keys and any further ones, which are only read, and any offsets and live count.
Operands<Use> input_operands(const Request& request);

/// Gives each further array of keys an output like `out_keys`, which the caller may go without.
void add_further_outputs(const Request& request, Operands<Use>& uses);

/// Draws one to three further arrays of keys.
void draw_more_keys(Dice& dice, Request& request);

}  // namespace clsort
