#pragma once

#include <cstdlib>
#include <string>

namespace clsort {

/// An environment variable; empty if it is not set. The program sets none once a second thread runs.
inline std::string environment(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return value != nullptr ? value : "";
}

}  // namespace clsort
