#pragma once

#include "engine/pieces/host_transfer.hpp"
#include "engine/pieces/piece_plan.hpp"

namespace clsort {

/// Has the device sort host memory of any size: at once if the device can hold it, and otherwise in pieces. It is for
/// one thread at a time.
class PieceSorter {
public:
    explicit PieceSorter(Engine& engine) : engine_{engine}, transfer_{engine} {}

    /// Returns when the result is there. The offsets must be right. A refusal comes before anything is written.
    /// The count must be known. Gives the sort that ran, or that of the largest piece, or null if the host did the job.
    std::shared_ptr<const PreparedJob> sort(const Request& request, const Method& method, const HostPointers& data);

    /// Frees the host and device memory that is kept between sorts, if it is more than this.
    void trim(std::uint64_t most_bytes);

private:
    /// One sort in pieces.
    struct Work {
        const Method& method;
        const PiecePlan& plan;
        HostPointers from;
        HostPointers to;
    };

    [[nodiscard]] Room room(const Method& method) const;
    static void prepare_outputs(const Request& request, Work& work);
    void sort_in_pieces(const Request& request, Work work);
    std::shared_ptr<const PreparedJob> prepare_pieces(const PiecePlan& plan, const Method& method);
    void sort_batches(const Request& request, const Work& work);
    void sort_long_range(const Batch& range, const Work& work);
    void select(const Request& request, const Work& work);

    Engine& engine_;
    HostTransfer transfer_;
    HostData runs_;  ///< Sorted pieces of a range, between its two passes.
};

}  // namespace clsort
