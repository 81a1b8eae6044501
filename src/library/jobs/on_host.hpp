// What jobs on the host's cores have in common.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "host/column.hpp"
#include "host/stripes.hpp"
#include "host/tags.hpp"
#include "model/request.hpp"

namespace clsort {

inline KeyColumn keys_of(const Request& request, const HostPointers& data) {
    return {data.keys, request.type, request.descending, request.floats};
}

/// The request's keys, and then any further ones.
class KeyColumns {
public:
    KeyColumns(const Request& request, const HostPointers& data) : first_{keys_of(request, data)} {
        for (std::size_t i = 0; i < most_more_keys && request.more[i].type != 0; ++i) {
            several_.resize(i + 1, first_);
            several_.push_back(
                {data.more_keys[i], request.more[i].key_type(), request.more[i].descending, request.floats});
        }
    }

    [[nodiscard]] std::span<const KeyColumn> all() const { return several_.empty() ? std::span{&first_, 1} : several_; }

private:
    KeyColumn first_;
    std::vector<KeyColumn> several_;
};

/// Where an argsort's indices go, for the segment that starts at `begin`.
inline Tags indices_of(const Request& request, const HostPointers& data, std::uint64_t begin) {
    return {nullptr, data.values + begin * request.value_bytes, request.value_bytes, request.local_indices ? 0 : begin};
}

/// How many keys are worth a thread, if only some are wanted in order.
inline std::uint64_t selection_grain(const Request& request) {
    return request.count > sort_grain && request.mean_length() > short_row ? 2 * light_grain : sort_grain;
}

/// Some segments of one length that follow each other.
struct RowBatch {
    std::uint64_t segment, begin;
    std::size_t length, rows;

    [[nodiscard]] std::size_t count() const { return length * rows; }
};

/// Works on each segment in host memory that has keys, on a thread for each `grain` keys. make_visitor() gives each
/// thread a visitor. Threads take short segments in turn, and all share a long one. Those up to a `short_row` go to
/// visitor(batch), and the others to visitor(segment, begin, count, threads).
template <class MakeVisitor>
void share_segments(const Request& request, const HostPointers& data, std::uint64_t grain, MakeVisitor make_visitor) {
    const auto edge = [&](std::uint64_t segment) { return segment_begin(request, data.offsets, segment); };
    const auto visit_one = [](auto&& visit, std::uint64_t segment, std::uint64_t begin, std::uint64_t count,
                              unsigned threads) {
        if (count > short_row) {
            visit(segment, begin, count, threads);
        } else if (count > 0) {
            visit(RowBatch{segment, begin, count, 1});
        }
    };
    if (!request.is_segmented()) {
        visit_one(make_visitor(), 0, 0, request.count, cores_for(request.count, grain));
        return;
    }
    const std::uint64_t segments = request.segment_count();
    const std::uint64_t total = edge(segments) - edge(0);
    const unsigned threads = cores_for(total, grain);
    if (const std::uint64_t length = request.segments.row_length; length > 0 && length <= short_row) {
        Stripes{segments, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t row, std::uint64_t last) {
            auto visit = make_visitor();
            for (const std::uint64_t step = batch_words / length; row < last; row += step) {
                visit(RowBatch{row, row * length, length, std::min(last - row, step)});
            }
        });
        return;
    }
    const std::uint64_t longest_alone = threads > 1 ? std::max(total / threads / 2, grain) : total;
    std::atomic<bool> any_long = segments == 1 && total > longest_alone;
    const auto first_from = [&](std::uint64_t position) {
        return first_where(0, segments, [&](std::uint64_t segment) { return edge(segment) - edge(0) >= position; });
    };
    if (!any_long) {
        Stripes{total, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t from, std::uint64_t to) {
            const WorkingAlone alone;
            auto visit = make_visitor();
            for (std::uint64_t segment = first_from(from), last = first_from(to); segment < last; ++segment) {
                if (const std::uint64_t begin = edge(segment), count = edge(segment + 1) - begin;
                    count > longest_alone) {
                    any_long = true;
                } else {
                    visit_one(visit, segment, begin, count, 1);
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

}  // namespace clsort
