#pragma once

#include <clsort/clsort.h>

#include "base/error.hpp"

namespace clsort {

/// Turns a status of the library into the failure that gives the program's exit status.
[[noreturn]] inline void throw_for_status(clsort_status status, std::string_view cause) {
    switch (status) {
        case CLSORT_WRONG_RESULT:
        case CLSORT_DEVICE_FAILURE: throw DeviceFailure{Fault::failure, "{}", cause};
        case CLSORT_OUT_OF_MEMORY: throw TooLittleMemory{Fault::failure, "{}", cause};
        case CLSORT_NO_DEVICE: throw Failure{Fault::no_device, "{}", cause};
        default: throw Refusal{Fault::usage, "{}", cause};
    }
}

}  // namespace clsort
