#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "algorithms/driver.hpp"
#include "plan/feasibility.hpp"

namespace clsort {

/// How to sort, beyond what the request says.
struct Method {
    Algorithm algorithm = Algorithm::automatic;
    std::optional<unsigned> local_size{};
    std::string tuning{};  ///< Settings for adjust().
};

/// It must not outlive its engine.
struct PreparedSort {
    Algorithm algorithm;  ///< Never `auto`, but what that stood for.
    Request request;
    std::unique_ptr<Driver> driver;
};

/// Sorts on one queue's device, and keeps the programs that it has built.
class Engine {
public:
    explicit Engine(const cl::CommandQueue& queue, std::filesystem::path kernel_dir = {});

    /// Plans as if the device were as `facts` says, which must claim no more than it has.
    Engine(const cl::CommandQueue& queue, DeviceFacts facts, std::filesystem::path kernel_dir);

    /// Refuses what prepare() would refuse, but builds and allocates nothing.
    void check(const Request& request, const Method& method) const;

    /// Plans the sort, builds its kernels and allocates its scratch, or refuses with the reason.
    PreparedSort prepare(const Request& request, const Method& method);

    /// Sorts host memory, in place if the device can use it. Returns when the result is there.
    void sort_host(PreparedSort& sort, HostData& data);

    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    [[nodiscard]] cl::CommandQueue& queue() { return queue_; }
    [[nodiscard]] Memory& memory() { return memory_; }

private:
    [[nodiscard]] Problem pose(const Request& request, const Method& method) const;

    /// Makes `buffer` at least this large, keeping it if it is.
    void reserve(cl::Buffer& buffer, std::uint64_t bytes);

    cl::CommandQueue queue_;
    cl::Device device_;
    DeviceFacts facts_;
    Programs programs_;
    Memory memory_;
    DeviceData landing_;  ///< Where sort_host() puts data on a device with its own memory.
};

/// Runs host-bitonic or host-odd-even, or refuses with the reason.
void sort_without_device(Algorithm algorithm, const Request& request, HostArray& keys);

}  // namespace clsort
