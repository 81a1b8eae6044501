#include "trial/replay.hpp"

#include <fmt/format.h>

#include <cstring>

#include "jobs/job.hpp"

namespace clsort {

Replay::Replay(const Request& request, const HostPointers& data, Witness witness)
    : uses_{operands_of(request)}, data_{data}, expected_{allocate_operands(request)} {
    const auto copy = [](HostArray& to, const std::byte* from) {
        copy_bytes(to.data(), from, from != nullptr ? to.bytes() : 0);
    };
    for_operands(copy, expected_, data);
    if (witness == Witness::reference) {
        expected_ = reference_sort(request, expected_);
    } else {
        job_of(request).on_host(request, pointers_to(expected_));
    }
}

std::optional<std::string> Replay::find_fault() const {
    std::optional<std::string> fault;
    const auto compare = [&](const Use& use, const HostArray& expected, const std::byte* found) {
        if (use.written && use.size > 0 && found != nullptr && std::memcmp(expected.data(), found, use.bytes()) != 0) {
            fault = fmt::format("the {} differ from those of a second sort", use.name);
        }
    };
    for_operands(compare, uses_, expected_, data_);
    return fault;
}

}  // namespace clsort
