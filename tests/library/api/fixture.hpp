// These tests are an outside caller: they see the public headers and the shared library, and nothing else of clsort.
#pragma once

#include <gtest/gtest.h>

#include <clsort/clsort.hpp>

// After clsort's header, and without exceptions, unlike the library's own copy.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "shim/shim.hpp"

namespace library_test {

template <class T>
std::vector<T> random_keys(std::size_t count, unsigned seed = 1) {
    std::mt19937 random{seed};
    std::vector<T> keys(count);
    std::generate(keys.begin(), keys.end(), [&] { return static_cast<T>(static_cast<int>(random())); });
    return keys;
}

template <class T>
std::vector<T> sorted(std::vector<T> keys) {
    std::sort(keys.begin(), keys.end());
    return keys;
}

/// Whether `work` throws clsort's exception, with this status and these words.
testing::AssertionResult refused(const std::function<void()>& work, clsort_status status, const std::string& words);

/// A GPU if there is one, or the type of device in CLSORT_TEST_DEVICE.
cl::Device choose_device();

/// A context and a queue on that device.
class Library : public testing::Test {
protected:
    Library();

    template <class T>
    cl::Buffer upload(std::vector<T> data, cl_mem_flags flags = CL_MEM_READ_WRITE) {
        return {context_, flags | CL_MEM_COPY_HOST_PTR, data.size() * sizeof(T), data.data()};
    }

    template <class T>
    std::vector<T> download(const cl::Buffer& buffer) {
        std::vector<T> data(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
        EXPECT_EQ(queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, data.size() * sizeof(T), data.data()), CL_SUCCESS);
        return data;
    }

    /// An out-of-order queue, where the device has them.
    [[nodiscard]] cl::CommandQueue loosest_queue() const;

    cl::Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
};

}  // namespace library_test
