#include <array>

#include "ops/operation.hpp"

// One row for each folder of this one, which defines NAME_operation. The first that takes a problem solves it.
// clang-format off
#define CLSORT_OPERATIONS(ROW) \
    ROW(sort)                  \
    ROW(local_indices)         \
    ROW(lexsort)               \
    ROW(wide_values)           \
    ROW(numpy_order)           \
    ROW(groups)                \
    ROW(gather)                \
    ROW(top_at_once)           \
    ROW(top)                   \
    ROW(top_blocks)            \
    ROW(top_filter)            \
    ROW(ranks)                 \
    ROW(from_sorted)           \
    ROW(segments)              \
    ROW(few)                   \
    ROW(resident)              \
    ROW(tally)                 \
    ROW(radix)                 \
    ROW(quick_cpu)             \
    ROW(radix_cpu)             \
    ROW(fused)                 \
    ROW(plain_radix)           \
    ROW(classic)
// clang-format on

namespace clsort {

// NOLINTBEGIN(readability-redundant-declaration): a build of the layer as one file may have seen the definition.
#define CLSORT_DECLARE(name) extern const Operation name##_operation;
CLSORT_OPERATIONS(CLSORT_DECLARE)
// NOLINTEND(readability-redundant-declaration)

std::span<const Operation* const> operations() {
#define CLSORT_LIST(name) &name##_operation,
    static constexpr std::array table{CLSORT_OPERATIONS(CLSORT_LIST)};
    return table;
}

}  // namespace clsort
