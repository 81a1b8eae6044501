#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "algorithms/driver.hpp"
#include "plan/feasibility.hpp"
#include "runtime/pool.hpp"

namespace clsort {

/// How to sort, beyond what the request says.
struct Method {
    Algorithm algorithm = Algorithm::automatic;
    std::optional<unsigned> local_size{};
    std::string tuning{};  ///< Settings for adjust().
    /// The most device memory to allocate, for scratch and for copies of host data.
    std::uint64_t memory_limit = uncapped;

    bool operator==(const Method&) const = default;
};

struct PreparedSort {
    Request request;
    Method method;
    Scratch scratch;
    std::unique_ptr<Driver> driver;
};

/// Sorts on one queue's device, and keeps its programs and scratch between sorts. Its sorts run one after
/// another, whether or not the queue is in order. It is for one thread at a time.
class Engine {
public:
    explicit Engine(const cl::CommandQueue& queue, std::filesystem::path kernel_dir = {});

    /// Plans as if the device were as `facts` says, which must claim no more than it has.
    Engine(const cl::CommandQueue& queue, DeviceFacts facts, std::filesystem::path kernel_dir);

    /// Refuses what prepare() would refuse, but builds and allocates nothing. Returns the scratch.
    Scratch check(const Request& request, const Method& method) const;  // NOLINT(modernize-use-nodiscard)

    /// Plans the sort and builds its kernels, or refuses with the reason. The result lasts until the next call.
    const PreparedSort& prepare(const Request& request, const Method& method);

    /// Allocates this much scratch now, and waits until the device really has it.
    void hold(const Scratch& scratch, const Method& method);

    /// Buffers for copies of host data, leaving room for `scratch`.
    std::vector<cl::Buffer> landing(std::span<const std::uint64_t> sizes, std::uint64_t scratch, const Method& method);

    /// Sorts after these events, without waiting. If `done` is given, it is set to an event for the end.
    void enqueue(const Request& request, const Method& method, const DeviceData& data,
                 std::vector<cl::Event> after = {}, cl::Event* done = nullptr);

    /// Waits for the queue. Says whether a sort since the last call found its offsets bad, and so did nothing.
    bool found_bad_offsets();

    /// Frees the device memory that is kept between sorts, if it is more than this.
    void trim(std::uint64_t most_bytes);

    /// The most that may be allocated.
    [[nodiscard]] std::uint64_t allowance(const Method& method) const;

    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    [[nodiscard]] cl::CommandQueue& queue() { return queue_; }
    [[nodiscard]] Memory& memory() { return memory_; }
    [[nodiscard]] Programs& programs() { return programs_; }

    /// Of all sorts so far.
    [[nodiscard]] std::uint64_t launches() const { return launches_; }

    /// Calls `watcher` after each launch that `work` has this engine enqueue.
    void watch(Watcher watcher, const std::function<void()>& work);

private:
    [[nodiscard]] Problem pose(const Request& request, const Method& method) const;
    std::vector<cl::Buffer> fit(const Scratch& scratch, const Method& method);

    cl::CommandQueue queue_;
    cl::Device device_;
    DeviceFacts facts_;
    Programs programs_;
    Memory memory_;
    Pool scratch_{memory_};
    Pool landing_{memory_};
    cl::Buffer complaints_;
    std::optional<PreparedSort> prepared_;
    cl::Event last_launch_;  ///< Null on a queue that is in order.
    std::uint64_t launches_ = 0;
    Watcher watcher_;
};

/// Runs host-bitonic or host-odd-even, or refuses with the reason.
void sort_without_device(Algorithm algorithm, const Request& request, HostArray& keys);

}  // namespace clsort
