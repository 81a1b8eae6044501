#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/request.hpp"
#include "trial/replay.hpp"

namespace clsort {

/// Checks a sort in linear time, on all cores, with no copy of the input: the result must be in order, and a random
/// hash must show that each segment has the entries that it had. Indices, and values that rose in the input, must rise
/// among equal keys. Other values cannot show whether the sort was stable.
///
/// That serves a plain sort, and top-k of one range. Any other job is replayed.
class Audit {
public:
    /// Reads the input. The offsets must be right, and the count known.
    Audit(const Request& request, const HostPointers& data, Witness witness = Witness::host_sort);

    /// Once the arrays are sorted: what is wrong with them, if anything.
    [[nodiscard]] std::optional<std::string> find_fault() const {
        return replay_ ? replay_->find_fault() : find_fault(data_);
    }

    /// The same for a result in other arrays, of a job that is not replayed.
    [[nodiscard]] std::optional<std::string> find_fault(const HostPointers& sorted) const;

private:
    Request request_;
    HostPointers data_;
    std::uint64_t salt_;
    std::uint64_t fingerprint_ = 0;
    bool values_rose_ = false;
    std::optional<Replay> replay_;
};

}  // namespace clsort
