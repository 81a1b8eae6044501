#pragma once

#include <clsort/clsort.h>

#include <vector>

#include "base/error.hpp"
#include "runtime/chain.hpp"

namespace clsort {

/// An error with a status of its own in the C interface.
class Rejection : public Error {
public:
    template <class... Args>
    Rejection(clsort_status status, fmt::format_string<Args...> format, Args&&... args)
        : Error{Fault::usage, format, std::forward<Args>(args)...}, status_{status} {}

    [[nodiscard]] clsort_status status() const { return status_; }

private:
    clsort_status status_;
};

/// A caller's request, found to be consistent. Its arrays are not yet checked.
struct Call {
    Request request;
    Operands<clsort_array> arrays;
    Operands<Use> uses;  ///< Without the outputs that the caller does not want.
};

Call read_call(const clsort_request* given);

/// These check that the arrays exist, are large enough and do not overlap, and that offsets in host memory are right.
DeviceData device_arrays(const Call& call, const cl::Context& context);
HostPointers host_arrays(const Call& call);

std::vector<cl::Event> read_wait_list(std::uint32_t count, const cl_event* events, const cl::Context& context);

}  // namespace clsort
