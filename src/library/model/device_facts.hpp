#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace clsort {

/// From the most to the least preferred.
enum class DeviceKind { discrete_gpu, integrated_gpu, accelerator, cpu };

/// The numbers that a driver gives for a device, so that plans can be made and tested without one.
struct DeviceTraits {
    DeviceKind kind = DeviceKind::cpu;
    std::uint64_t type_bits = 0;  ///< CL_DEVICE_TYPE_*.
    unsigned compute_units = 1;
    unsigned clock_mhz = 0;
    unsigned max_group = 1;
    unsigned vector_width = 1;          ///< 32-bit lanes in a register.
    unsigned nvidia_major = 0;          ///< The compute capability's major number; 0 on other drivers.
    unsigned wave_width = 0;            ///< What the driver expects of its kernels, if it says.
    unsigned least_required_width = 0;  ///< The narrowest wave that a kernel may require, on Intel's GPUs.
    bool local_is_global = false;       ///< A GPU's local memory is cached main memory.
    std::uint64_t local_bytes = 0;
    std::uint64_t global_bytes = 0;
    std::uint64_t max_buffer_bytes = 0;
    bool has_double = false;  ///< Only sums of f64 need it.
    bool shares_host_memory = false;
    bool simulated = false;          ///< Oclgrind.
    bool emulated = false;           ///< Software that stands in for a GPU or an accelerator, or the simulator.
    bool ends_long_loops = false;    ///< llvmpipe leaves any loop after 65535 rounds.
    bool compiles_natively = false;  ///< PoCL lets a kernel use the processor's own instructions.

    [[nodiscard]] bool is_gpu() const { return kind <= DeviceKind::integrated_gpu; }
};

/// Those, and the texts, which take too long to copy for each plan.
struct DeviceFacts : DeviceTraits {
    std::string name;
    std::string vendor;
    std::string driver;
    std::string platform;
    std::string version;   ///< "OpenCL 3.0 ..".
    std::string obstacle;  ///< Why clsort cannot use it. Mostly empty.
    /// The settings that `clsort tune` found, for each entry_class(). Mostly empty.
    std::array<std::string, 4> tuned_rows{};

    [[nodiscard]] bool is_gpu_of(const char* maker) const { return is_gpu() && vendor.starts_with(maker); }
};

}  // namespace clsort
