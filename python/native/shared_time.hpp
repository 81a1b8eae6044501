#pragma once

#include <cstdint>
#include <optional>

#include "native/bindings.hpp"
#include "os/thread.hpp"

namespace clsort::python {

/// While it lives, other threads of Python run, if the work on this many keys repays handing over the GIL.
class SharedTime {
public:
    explicit SharedTime(std::uint64_t keys) {
        if (keys > 1000) {
            release_.emplace();
            os::prepare_to_throw();
        }
    }

private:
    std::optional<nb::gil_scoped_release> release_;
};

}  // namespace clsort::python
