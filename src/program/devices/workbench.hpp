#pragma once

#include <optional>
#include <span>
#include <vector>

#include "api/inspect.hpp"

namespace clsort {

/// Runs the lessons' kernels on an engine's device, whose queue must be in order.
class Workbench {
public:
    explicit Workbench(Engine& engine) : engine_{engine} {}

    [[nodiscard]] const DeviceFacts& facts() const { return engine_.facts(); }

    /// `file` is relative to kernels/classroom.
    cl::Kernel kernel(const char* file, const std::string& options, const std::string& name);

    /// The kernels of a network's launches, in order. It narrows the plan's groups to what they can run.
    std::vector<cl::Kernel> kernels(NetworkPlan& plan, std::optional<unsigned> local_size = {});

    /// The size of group that is wanted, which is refused if a kernel cannot run it; or else `usual` at most.
    unsigned group_for(const std::vector<cl::Kernel>& kernels, std::optional<unsigned> wanted, unsigned usual);

    /// In bytes. A lab holds a few such arrays, on the device and on the host.
    [[nodiscard]] std::uint64_t largest_array() const;

    /// Refuses a larger size. `what` names it in the error.
    cl::Buffer allocate(std::uint64_t bytes, std::string_view what);

    template <class... Args>
    void launch(cl::Kernel kernel, const Range& range, const Args&... args) {
        Chain{engine_.queue()}.launch_range(kernel, range, args...);
    }

    /// The keys, and any values, as the first arguments of a kernel.
    template <class... Args>
    void launch_on(const OwnedData& data, const cl::Kernel& kernel, const Range& range, const Args&... args) {
        data.values.buffer() != nullptr ? launch(kernel, range, data.keys.buffer, data.values.buffer, args...)
                                        : launch(kernel, range, data.keys.buffer, args...);
    }

    void wait() { engine_.queue().finish(); }

    template <class T>
    void upload(const std::vector<T>& from, const cl::Buffer& to) {
        engine_.memory().upload({std::as_bytes(std::span{from})}, to);
    }

    template <class T>
    void download(const cl::Buffer& from, std::vector<T>& to) {
        engine_.memory().download(from, std::as_writable_bytes(std::span{to}));
    }

private:
    Engine& engine_;
};

}  // namespace clsort
