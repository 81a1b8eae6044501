// What the examples share: a queue on the default device, and arrays in its memory.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <clsort/clsort.hpp>
#include <cstdio>
#include <vector>

template <class T>
struct Array {
    explicit Array(std::vector<T> data)
        : buffer{CL_MEM_COPY_HOST_PTR, data.size() * sizeof(T), data.data()}, view{buffer, data.size()} {}

    explicit Array(std::size_t count) : Array{std::vector<T>(count)} {}

    [[nodiscard]] std::vector<T> read() const {
        std::vector<T> data(view.count);
        cl::enqueueReadBuffer(buffer, CL_TRUE, 0, data.size() * sizeof(T), data.data());
        return data;
    }

    cl::Buffer buffer;
    clsort::View<T> view;
};

inline cl_float4 float4_of(unsigned x, unsigned y, unsigned z, unsigned w) {
    return {{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)}};
}

/// Calls example(sorter), and gives the program's exit status.
template <class Example>
int run(Example example) try {
    clsort::Sorter sorter{cl::CommandQueue::getDefault()};
    example(sorter);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
