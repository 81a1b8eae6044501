#pragma once

#include <clsort/clsort.h>

#include <vector>

#include "model/rejection.hpp"
#include "runtime/chain.hpp"

namespace clsort {

/// A caller's request, found to be consistent. Its arrays are not yet checked.
struct Call {
    Request request;
    Operands<clsort_array> arrays;
    Operands<Use> uses;  ///< Without the outputs that the caller does not want.
};

clsort_setup read_setup(const clsort_setup* given);
Call read_call(const clsort_request* public_request);

/// These check that the arrays exist, are large enough and do not overlap.
DeviceData device_arrays(const Call& call, const cl::Context& context);
HostPointers host_arrays(const Call& call);

/// A job in host memory whose input was found right.
struct HostInput {
    Request request;  ///< With its count known.
    HostPointers data;
    HostArray offsets{};  ///< The copy that `data` points to, which no other thread can make wrong.
};

/// Checks the offsets, count, ranks and indices.
HostInput check_host_input(const Request& request, const HostPointers& data);

std::vector<cl::Event> read_wait_list(std::uint32_t count, const cl_event* events, const cl::Context& context);

}  // namespace clsort
