#pragma once

#include <mutex>
#include <unordered_map>

#include "ops/driver.hpp"
#include "runtime/builds/programs.hpp"

namespace clsort {

/// Thrown when the device cannot run a kernel in groups as large as planned.
struct GroupTooLarge : std::exception {
    explicit GroupTooLarge(unsigned most) : limit{most} {}
    unsigned limit;
};

/// The largest group in which a kernel can run.
unsigned group_limit(const cl::Kernel& kernel, const cl::Device& device, const DeviceFacts& facts);

/// Builds kernels, and keeps those whose groups and local memory fit the device. Threads may share it.
class KernelShelf final : public Loader {
public:
    explicit KernelShelf(Programs& programs) : programs_{programs} {}

    cl::Kernel load(const KernelSpec& spec, const Operation* user) override;

    /// Null until it has been loaded.
    [[nodiscard]] cl::Kernel find(const KernelSpec& spec) const;

private:
    struct Hash {
        std::size_t operator()(const KernelSpec& spec) const;
    };

    Programs& programs_;
    mutable std::mutex mutex_;
    std::unordered_map<KernelSpec, cl::Kernel, Hash> kernels_;
};

}  // namespace clsort
