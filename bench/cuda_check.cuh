#pragma once

#include <stdexcept>
#include <string>

namespace clsort {

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error{std::string{"CUDA failed: "} + cudaGetErrorString(status)};
    }
}

}  // namespace clsort
