#include "sorts/plain_radix/plan.hpp"

#include <algorithm>

namespace clsort {

Scratch PlainRadixPlan::scratch() const {
    Scratch scratch;
    scratch.take(count * sizeof(std::int32_t), Need::Kind::buffer);
    scratch.take(table_size() * sizeof(std::uint32_t), Need::Kind::buffer);
    return scratch;
}

PlainRadixPlan plan_plain_radix(const Problem& problem) {
    // One work-group sums the whole table, so it must stay small.
    const std::uint64_t most_chunks = problem.facts.kind == DeviceKind::cpu ? 4096 : 16384;
    const Request& request = problem.request;
    const auto chunk_keys =
        static_cast<std::uint32_t>(std::max<std::uint64_t>(ceil_div(request.count, most_chunks), 64));
    return {static_cast<std::uint32_t>(request.count), request.descending, 4, chunk_keys, problem.classic_group(),
            std::min(256U, problem.group_limit())};
}

}  // namespace clsort
