#include "engine/pieces/piece_sorter.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "engine/pieces/runs.hpp"
#include "jobs/job.hpp"

namespace clsort {
namespace {

/// The keys and values from `begin` on.
HostPointers advance(const Request& request, const HostPointers& data, std::uint64_t begin) {
    return {data.keys != nullptr ? data.keys + begin * request.type.bytes : nullptr,
            data.values != nullptr ? data.values + begin * request.value_bytes : nullptr};
}

bool suits_pieces(const Request& request) {
    return gives_sorted_order(request) && request.more_count() == 0;
}

/// Indices come from the device, and a faulty one must not make the host read outside an array.
std::uint64_t checked_index(std::uint64_t index, std::uint64_t count) {
    if (index >= count) {
        throw DeviceFailure{Fault::failure, "the device gave the index {} among {} keys", index, count};
    }
    return index;
}

}  // namespace

Room PieceSorter::room(const Method& method) const {
    Method unlimited = method;
    unlimited.memory_limit = uncapped;
    const auto scratch = [this, unlimited](const Request& request) -> std::optional<std::uint64_t> {
        try {
            return engine_.check(request, unlimited).total(Packing::of(engine_.facts()));
        } catch (const TooLittleMemory&) {
            return std::nullopt;
        }
    };
    return {engine_.allowance(method), HostTransfer::lanes, scratch};
}

// NOLINTNEXTLINE(misc-no-recursion): select() comes back with fewer keys, or with an argsort.
std::shared_ptr<const PreparedJob> PieceSorter::sort(const Request& request, const Method& method,
                                                     const HostPointers& data) {
    // When a path is given up, the next may need other memory, so the planning starts again.
    while (true) {
        const std::uint64_t paths_given_up = engine_.path_chooser().paths_given_up();
        const Room available = room(method);
        const auto scratch = available.scratch(request);
        const bool fits = scratch && operand_bytes(request) + *scratch <= available.bytes;
        if (!fits && !method.operation.empty()) {
            throw TooLittleMemory{Fault::failure, "too little device memory: {} takes no job in pieces", method.name()};
        }
        if (!fits && !suits_pieces(request)) {
            job_of(request).on_host(request, data);
            return nullptr;
        }
        // In pieces, every sort is in place, and an argsort is a sort of pairs.
        const Request pieces =
            request.is_argsort() ? request.as_pairs(request.value_bytes) : request.as(request.job, request.value_bytes);
        const PiecePlan plan = fits ? PiecePlan{request, *scratch, {}} : plan_pieces(pieces, data.offsets, available);
        std::shared_ptr<const PreparedJob> prepared;
        try {
            prepared = prepare_pieces(plan, method);
        } catch (const TooLittleMemory&) {
            if (engine_.path_chooser().paths_given_up() == paths_given_up) {
                throw;
            }
        }
        if (engine_.path_chooser().paths_given_up() == paths_given_up) {
            fits ? transfer_.carry(request, method, data, *scratch)
                 : sort_in_pieces(request, {method, plan, data, data});
            return prepared;
        }
    }
}

// All kernels are built and tried before the first piece moves, so that a failure leaves the data whole.
std::shared_ptr<const PreparedJob> PieceSorter::prepare_pieces(const PiecePlan& plan, const Method& method) {
    std::shared_ptr<const PreparedJob> largest;
    for (const Request& piece : plan.shapes()) {
        auto prepared = engine_.prepare(piece, method);
        largest = largest && largest->request.count >= piece.count ? largest : prepared;
    }
    return largest;
}

// NOLINTNEXTLINE(misc-no-recursion)
void PieceSorter::sort_in_pieces(const Request& request, Work work) {
    if (!request.is_sort()) {
        select(request, work);
        return;
    }
    const PiecePlan& plan = work.plan;
    for (const Batch& batch : plan.batches) {
        if (batch.request.count > plan.largest.count) {
            for_operands([](HostArray& run, const Use& use) { run.make_room(use.size, use.element_bytes); }, runs_,
                         operands_of(batch.request));
        }
    }
    prepare_outputs(request, work);
    sort_batches(request, work);
}

void PieceSorter::prepare_outputs(const Request& request, Work& work) {
    work.to.keys = request.apart ? work.from.out_keys : (request.moves_keys() ? work.from.keys : nullptr);
    work.to.values = request.apart && request.is_pairs() ? work.from.out_values : work.from.values;
    const bool local = request.local_indices && request.is_segmented();
    const auto edge = [&](std::uint64_t range) {
        return segment_begin(request, work.from.offsets, local ? range : range * request.segment_count());
    };
    for (std::uint64_t range = 0; request.is_argsort() && range < (local ? request.segment_count() : 1); ++range) {
        const std::uint64_t first = edge(range);
        parallel_ranges(edge(range + 1) - first, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
            for (std::uint64_t index = begin; index < end; ++index) {
                store_element(work.to.values, request.value_bytes, first + index, local ? index : first + index);
            }
        });
    }
}

void PieceSorter::sort_batches(const Request& request, const Work& work) {
    std::vector<const Batch*> whole;
    for (const Batch& batch : work.plan.batches) {
        if (batch.request.count > work.plan.largest.count) {
            sort_long_range(batch, work);
        } else {
            whole.push_back(&batch);
        }
    }
    transfer_.carry_pieces(work.plan.largest, work.method, work.plan.scratch, whole.size(), [&](std::uint64_t index) {
        const auto& [begin, first_segment, batch] = *whole[index];
        HostArray offsets{operands_of(batch).offsets.size, batch.segments.offset_bytes};
        for (std::uint64_t i = 0; i < offsets.size(); ++i) {
            offsets.set(i, segment_begin(request, work.from.offsets, first_segment + i) - begin);
        }
        HostPointers from = advance(request, work.from, begin);
        from.offsets = offsets.data();
        Piece piece = piece_of(batch, from, advance(request, work.to, begin));
        piece.offsets = std::move(offsets);
        return piece;
    });
}

// The first pass sorts each piece into a run. Binary searches then find which keys of each run belong to each piece
// of the result, and the second pass sorts those. They are uploaded in the runs' order, so ties keep theirs.
void PieceSorter::sort_long_range(const Batch& range, const Work& work) {
    const Request& request = range.request;
    const std::uint64_t size = work.plan.largest.count;
    const std::uint64_t pieces = ceil_div(request.count, size);
    const auto part = [&](std::uint64_t index) {
        return request.shortened(std::min(size, request.count - index * size));
    };
    const HostPointers sorted = pointers_to(runs_);
    transfer_.carry_pieces(work.plan.largest, work.method, work.plan.scratch, pieces, [&](std::uint64_t index) {
        return piece_of(part(index), advance(request, work.from, range.begin + index * size),
                        advance(request, sorted, index * size));
    });

    const Runs runs{sorted.keys, request.type, request.order(), request.count, size};
    const auto merged = [&](std::uint64_t index) {
        Piece piece{part(index), {}, advance(request, work.to, range.begin + index * size)};
        const std::vector<std::uint64_t> begins = runs.cut(index * size);
        const std::vector<std::uint64_t> ends = runs.cut(index * size + piece.request.count);
        for (std::size_t run = 0; run < begins.size(); ++run) {
            const HostPointers slice = advance(request, sorted, begins[run]);
            piece.from.keys.emplace_back(slice.keys, (ends[run] - begins[run]) * request.type.bytes);
            piece.from.values.emplace_back(slice.values, (ends[run] - begins[run]) * request.value_bytes);
        }
        return piece;
    };
    try {
        transfer_.carry_pieces(work.plan.largest, work.method, work.plan.scratch, pieces, merged);
    } catch (...) {
        // The runs hold every entry, and equal keys in their first order.
        const auto put_back = [](const Use& use, std::byte* to, const std::byte* from) {
            copy_bytes(to, from, to != nullptr ? use.bytes() : 0);
        };
        for_operands(put_back, operands_of(request), advance(request, work.to, range.begin), sorted);
        throw;
    }
}

// The first k overall are among the first k of each piece. Where those would be most of the keys, all are sorted.
// NOLINTNEXTLINE(misc-no-recursion)
void PieceSorter::select(const Request& request, const Work& work) {
    const std::uint64_t size = work.plan.largest.count;
    const std::uint64_t top = request.own<job::Top>().k;
    const bool narrows = top <= size / 4 && request.count > size;
    HostArray order{narrows ? top : request.count, request.value_bytes};
    if (narrows) {
        const std::uint64_t pieces = ceil_div(request.count, size);
        const Request finalists = request.shortened(request.count / size * top + std::min(request.count % size, top));
        HostData best{{finalists.count, request.type.bytes}, {finalists.count, request.value_bytes}};
        transfer_.carry_pieces(work.plan.largest, work.method, work.plan.scratch, pieces, [&](std::uint64_t index) {
            const HostPointers to = advance(request, pointers_to(best), index * top);
            return piece_of(request.shortened(std::min(size, request.count - index * size)),
                            advance(request, {work.from.keys}, index * size), {nullptr, to.values, nullptr, to.keys});
        });
        sort(finalists, work.method, {best.keys.data(), order.data()});
        for (std::uint64_t place = 0; place < top; ++place) {
            order.set(place, order[place] / top * size + best.values[checked_index(order[place], finalists.count)]);
        }
    } else {
        sort(request.as_argsort(request.value_bytes), work.method, {work.from.keys, order.data()});
    }
    for (std::uint64_t place = 0; place < top; ++place) {
        checked_index(order[place], request.count);
    }
    parallel_ranges(top, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        const unsigned key_bytes = request.type.bytes;
        for (std::uint64_t place = begin; place < end; ++place) {
            if (work.to.out_keys != nullptr) {
                store_element(work.to.out_keys, key_bytes, place,
                              load_element(work.from.keys, key_bytes, order[place]));
            }
            if (work.to.values != nullptr) {
                store_element(work.to.values, request.value_bytes, place, order[place]);
            }
        }
    });
}

void PieceSorter::trim(std::uint64_t most_bytes) {
    engine_.trim(most_bytes);
    transfer_.trim(most_bytes);
    if (runs_.keys.bytes() + runs_.values.bytes() > most_bytes) {
        runs_ = {};
    }
}

}  // namespace clsort
