#include "devices/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "api/inspect.hpp"
#include "base/parallel.hpp"

namespace clsort {
namespace {

/// The least index below `size` that is `faulty`.
template <class Test>
std::optional<std::uint64_t> first_index(std::uint64_t size, Test faulty) {
    std::mutex mutex;
    std::optional<std::uint64_t> first;
    parallel_ranges(size, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t index = begin; index < end; ++index) {
            if (faulty(index)) {
                const std::lock_guard lock{mutex};
                first = std::min(index, first.value_or(index));
                return;
            }
        }
    });
    return first;
}

/// An audit only reads.
HostPointers to_read(const HostData& data) {
    return pointers_to(const_cast<HostData&>(data));
}

}  // namespace

Checker::Checker(const Request& request, const HostData& input, std::uint64_t exact_limit) : request_{request} {
    if (request.count <= exact_limit || request.is_segmented() || !request.is_sort() || !request.is_plain() ||
        request.has_wide_values()) {
        expected_ = reference_sort(request, input);
    } else {
        audit_.emplace(request, to_read(input));
    }
}

std::optional<std::string> Checker::find_fault(const HostData& result) const {
    return audit_ ? audit_->find_fault(to_read(result)) : find_difference(result);
}

std::optional<std::string> Checker::find_difference(const HostData& result) const {
    std::optional<std::string> difference;
    const auto compare = [&](const HostArray& expected, const HostArray& found) {
        const unsigned bytes = expected.element_bytes();
        const auto index = first_index(expected.size(), [&](std::uint64_t i) {
            return is_machine_word(bytes)
                       ? found[i] != expected[i]
                       : std::memcmp(found.data() + i * bytes, expected.data() + i * bytes, bytes) != 0;
        });
        if (index && !difference) {
            const bool keys = (&found == &result.keys || &found == &result.out_keys) && bytes == request_.type.bytes;
            const auto text = [&](const HostArray& array) {
                return is_machine_word(bytes) ? format_key(keys ? request_.type : u64, array[*index])
                                              : "of other bytes";
            };
            difference = fmt::format("first difference at index {}: expected {}{}, found {}", *index,
                                     keys ? "" : "the value ", text(expected), text(found));
        }
    };
    for_operands(compare, *expected_, result);
    return difference;
}

}  // namespace clsort
