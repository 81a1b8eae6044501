#pragma once

#include <memory>
#include <random>
#include <string>
#include <string_view>

#include "plan/plan.hpp"
#include "runtime/chain.hpp"
#include "runtime/memory.hpp"
#include "runtime/programs.hpp"

namespace clsort {

/// One algorithm, ready for one request: its kernels are built and its scratch is allocated.
class Driver {
public:
    virtual ~Driver() = default;

    /// Sorts `data` in place, without waiting for the device. An argsort only reads its keys.
    virtual void enqueue(Chain& chain, const DeviceData& data) = 0;
};

/// Thrown when the driver cannot run a kernel in groups as large as planned.
struct GroupTooLarge : std::exception {
    explicit GroupTooLarge(unsigned most) : limit{most} {}
    unsigned limit;
};

/// A sort's own buffers.
struct ScratchBuffers {
    DeviceData copy;
    DeviceArray second_keys;
    cl::Buffer tables;
};

/// What a driver is made from.
struct Workshop {
    Algorithm algorithm;
    Problem problem;
    cl::Device device;
    Programs& programs;
    Memory& memory;

    /// Builds a kernel, and checks that it can run in groups of `group`.
    [[nodiscard]] cl::Kernel kernel(std::string_view file, const std::string& options, const char* name,
                                    unsigned group) const;

    [[nodiscard]] ScratchBuffers allocate(const Scratch& scratch) const;
};

/// The caller's arrays in the roles that a radix sort gives them. Only an argsort makes these differ.
struct Roles {
    DeviceData input;    ///< Where the entries come from.
    DeviceData working;  ///< What alternates with the scratch copy.
    DeviceData output;   ///< Where the result goes.

    Roles(const Request& request, const DeviceData& data, const ScratchBuffers& scratch);
};

/// Seeds for sampling. They decide speed only, and differ from run to run so that no input is always slow.
std::mt19937 sampling_seeds();

std::unique_ptr<Driver> make_network_driver(const Workshop& workshop);
std::unique_ptr<Driver> make_fused_driver(const Workshop& workshop);
std::unique_ptr<Driver> make_radix_driver(const Workshop& workshop);
std::unique_ptr<Driver> make_cpu_driver(const Workshop& workshop);

}  // namespace clsort
