#pragma once

#include <clsort/clsort.h>

#include <utility>

#include "base/error.hpp"

namespace clsort {

/// An error with a status of its own in the C interface.
class Rejection : public Failure {
public:
    template <class... Args>
    Rejection(clsort_status status, fmt::format_string<Args...> format, Args&&... args)
        : Failure{Fault::usage, format, std::forward<Args>(args)...}, status_{status} {}

    [[nodiscard]] clsort_status status() const { return status_; }

private:
    clsort_status status_;
};

template <class... Args>
void require_argument(bool condition, fmt::format_string<Args...> cause, Args&&... args) {
    if (!condition) {
        throw Rejection{CLSORT_BAD_ARGUMENT, cause, std::forward<Args>(args)...};
    }
}

inline bool is_given(const clsort_array& array) {
    return array.buffer != nullptr || array.host != nullptr;
}

}  // namespace clsort
