#pragma once

#include <optional>
#include <string>

#include "model/request.hpp"

namespace clsort {

/// What does a job again. The host's sort is the quicker, but it cannot be its own witness.
enum class Witness { host_sort, reference };

/// Checks any job by doing it again on the host, with a copy of the input.
class Replay {
public:
    /// The input must be right, and the count known.
    Replay(const Request& request, const HostPointers& data, Witness witness);

    /// Once the job is done: what is wrong with its arrays, if anything.
    [[nodiscard]] std::optional<std::string> find_fault() const;

private:
    Operands<Use> uses_;
    HostPointers data_;
    HostData expected_;
};

}  // namespace clsort
