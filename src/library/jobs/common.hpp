// What several jobs have in common.
#pragma once

#include <clsort/clsort.h>

#include <atomic>
#include <vector>

#include "host/ordering.hpp"
#include "host/stripes.hpp"
#include "jobs/job.hpp"

namespace clsort {

inline constexpr unsigned most_value_bytes = 256;

/// Keeps every size in bytes far from overflow.
inline constexpr std::uint64_t most_elements = std::uint64_t{1} << 48;

/// Checks how many results are `wanted` for each segment, and returns how many there are.
std::uint64_t read_result_count(const clsort_request& given, const Request& request, std::uint64_t wanted);

/// Takes the value_size, which must be that of an index. It may be 0 if the job can do without and there are no values.
void read_index_size(const clsort_request& given, bool optional, Request& request);

/// The keys and any further ones, which are only read, and any offsets and live count.
Operands<Use> input_operands(const Request& request);

/// Gives each further array of keys an output like `out_keys`, which the caller may go without.
void add_further_outputs(const Request& request, Operands<Use>& uses);

/// Draws one to three further arrays of keys.
void draw_more_keys(Dice& dice, Request& request);

/// Works on each segment in host memory that has keys, on a thread for each `grain` keys. make_visitor() gives each
/// thread a visitor(segment, begin, count, threads). Threads take short segments in turn, and all share a long one.
template <class MakeVisitor>
void share_segments(const Request& request, const HostPointers& data, std::uint64_t grain, MakeVisitor make_visitor) {
    const auto edge = [&](std::uint64_t segment) { return segment_begin(request, data.offsets, segment); };
    const std::uint64_t segments = request.segment_count();
    const std::uint64_t total = edge(segments) - edge(0);
    const unsigned threads = cores_for(total, grain);
    const std::uint64_t longest_alone = threads > 1 ? std::max(total / threads / 2, grain) : total;
    std::atomic<bool> any_long = segments == 1 && total > longest_alone;
    const auto first_from = [&](std::uint64_t position) {
        return first_where(0, segments, [&](std::uint64_t segment) { return edge(segment) - edge(0) >= position; });
    };
    if (!any_long) {
        Stripes{total, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t from, std::uint64_t to) {
            auto visit = make_visitor();
            for (std::uint64_t segment = first_from(from), last = first_from(to); segment < last; ++segment) {
                if (const std::uint64_t begin = edge(segment), count = edge(segment + 1) - begin;
                    count > longest_alone) {
                    any_long = true;
                } else if (count > 0) {
                    visit(segment, begin, count, 1U);
                }
            }
        });
    }
    for (std::uint64_t segment = 0; any_long && segment < segments; ++segment) {
        if (const std::uint64_t begin = edge(segment), count = edge(segment + 1) - begin; count > longest_alone) {
            make_visitor()(segment, begin, count, std::min(threads, cores_for(count, grain)));
        }
    }
}

/// The request's keys, and then any further ones.
std::vector<KeyColumn> columns_of(const Request& request, const HostPointers& data);

void sort_on_host(const Request& request, const HostPointers& data);

}  // namespace clsort
