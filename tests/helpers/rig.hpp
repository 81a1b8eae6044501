#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "devices/calls.hpp"
#include "trial/generate.hpp"

namespace clsort::test {

using Bits = std::vector<std::uint64_t>;

HostArray array_of(const Bits& elements, unsigned bytes);
Bits elements_of(const HostArray& array);
const Distribution& distribution(std::string_view name);

/// Gives the request and its input offsets of this width.
void set_offsets(Request& request, HostData& input, const Bits& offsets, unsigned bytes = 4);

/// The message of the Failure that `work` throws, which must be of this fault.
std::string error_from(const std::function<void()>& work, Fault fault = Fault::usage);

/// For EXPECT_TRUE, with both texts in the failure.
testing::AssertionResult contains(const std::string& text, const std::string& part);

/// Sorts on the best device, or on the best of the type in CLSORT_TEST_DEVICE.
class Rig {
public:
    /// `shrink` makes the device look smaller to the planner.
    explicit Rig(const std::function<void(DeviceFacts&)>& shrink = {},
                 cl::QueueProperties properties = cl::QueueProperties::None);

    /// Sorts at an element offset inside larger buffers, and fails the test if anything around changes.
    HostData sort(const Request& request, const Method& method, const HostData& input, std::uint64_t offset = 3);

    /// Sorts, and compares with the reference.
    testing::AssertionResult sorts(const Request& request, const Method& method, const HostData& input,
                                   std::uint64_t offset = 3);
    testing::AssertionResult sorts(const Request& request, const Method& method, std::string_view keys = "any-bits");

    /// The same from host memory, through the C interface.
    testing::AssertionResult sorts_host(const Request& request, const Method& method, const HostData& input);

    /// Without this, a sort that is right only because a faster path was given up fails the test.
    void expect_detours() { sorter_.engine().on_fallback = {}; }

    Engine& engine() { return sorter_.engine(); }
    clsort_sorter& sorter() { return sorter_; }

private:
    cl::Device device_;
    cl::Context context_;
    clsort_sorter sorter_;
};

}  // namespace clsort::test
