// A shared library that stands between clsort and OpenCL. It counts calls and objects, and fails calls or lies on
// request. Preloaded into a program, it fails the first call of the function that CLSORT_SHIM_FAIL names, and tells the
// lie in CLSORT_SHIM_LIE.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace shim {

/// What the process has asked of OpenCL since the last tally.
struct Tally {
    int builds = 0;
    int buffers = 0;
    std::size_t most_bytes = 0;  ///< The most that buffers have held at once.
};
Tally take_tally();

/// How many contexts, queues, programs, kernels, buffers and events the process holds.
std::size_t live_objects();

/// Calls that only retain or release are not counted, and never fail.
struct Fault {
    std::size_t skip = 0;    ///< How many calls succeed first.
    bool lasting = false;    ///< Every later call fails too, as on a device that is lost.
    std::string function{};  ///< If not empty, other functions are not counted.
    int status = -5;         ///< CL_OUT_OF_RESOURCES
};
void arm(const Fault& fault);

/// Ends the fault. Returns the function that failed first, or nothing if the fault was not reached.
std::string disarm();

/// Lies from now on, or stops if `text` is empty. KERNEL is the start of a kernel's name.
///   drop:KERNEL[:N]        takes each launch, or only the one after the first N, and runs nothing
///   launch:KERNEL:STATUS   refuses each launch
///   build:OPTION:STATUS    refuses each build with this among its options
///   corrupt:OLD:NEW        replaces the first OLD in each source
///   type:BITS              gives each device this CL_DEVICE_TYPE
void lie(const std::string& text);

struct Launch {
    const void* queue;
    const void* kernel;
    std::string name;
};

/// The first launches since the last call.
std::vector<Launch> take_launches();

}  // namespace shim
