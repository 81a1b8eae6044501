#pragma once

#include <functional>
#include <memory>
#include <random>
#include <string>
#include <string_view>

#include "model/records.hpp"
#include "ops/problem.hpp"
#include "runtime/arena.hpp"
#include "runtime/builds/programs.hpp"

namespace clsort {

/// One operation, ready for one request: its kernels are built.
class Driver {
public:
    virtual ~Driver() = default;

    /// Launches the kernels, and does not wait. The arena has room for the operation's scratch.
    virtual void enqueue(Chain& chain, const DeviceData& data, Arena arena) = 0;
};

struct KernelSpec {
    std::string_view file;
    std::string options;
    const char* name;
    unsigned group;
    std::uint64_t local_bytes = 0;  ///< What it may take, if that is more than the problem's own limit.
    unsigned wave_width = 0;        ///< For a kernel that ranks by waves, the width to build it for.

    [[nodiscard]] std::string all_options() const {
        return wave_width > 0 ? options + " -DWAVE_WIDTH=" + std::to_string(wave_width) : options;
    }
};

/// What a driver is made from.
struct BuildContext {
    Problem problem;
    std::function<cl::Kernel(const KernelSpec&)> load;

    [[nodiscard]] cl::Kernel kernel(std::string_view file, const std::string& options, const char* name,
                                    unsigned group) const {
        return load({file, options, name, group});
    }

    /// The same for a kernel that is slower if it takes its waves for wider than they are: see kernels/block/Ranks.h.
    [[nodiscard]] cl::Kernel ranking_kernel(std::string_view file, const std::string& options, const char* name,
                                            unsigned group) const {
        const bool required = problem.requires_width() && group >= problem.wave_width();
        return load({file, required ? options + " -DREQUIRE_WIDTH=1" : options, name, group, 0, problem.wave_width()});
    }

    /// For an operation that this one calls.
    [[nodiscard]] BuildContext with(const Request& request) const { return {problem.with(request), load}; }
};

/// Thrown when the device cannot run a kernel in groups as large as planned.
struct GroupTooLarge : std::exception {
    explicit GroupTooLarge(unsigned most) : limit{most} {}
    unsigned limit;
};

/// A context that builds with these programs, and checks that each kernel's groups and local memory fit the device.
BuildContext building_with(Programs& programs, const Problem& problem);

/// The largest group in which a kernel can run.
unsigned group_limit(const cl::Kernel& kernel, const cl::Device& device, const DeviceFacts& facts);

template <class Kind>
std::unique_ptr<Driver> build_driver(const BuildContext& context) {
    return std::make_unique<Kind>(context);
}

/// Keys and values in scratch.
DeviceData entries_at(const Regions& regions, const EntryRegions& entries, const Request& request);

/// The caller's arrays in the roles that a sort gives them. An argsort or a second buffer makes these differ.
struct Roles {
    DeviceData input;    ///< Where the entries come from.
    DeviceData working;  ///< What alternates with the scratch copy.
    DeviceData output;   ///< Where the result goes.

    /// An argsort that gives no keys may not work in the caller's, and takes `second_keys` for that.
    Roles(const Request& request, const DeviceData& data, const DeviceArray& second_keys = {});
};

/// What kernels take as BOUNDS_PARAMETER. It does not retain the buffers.
using BoundsArgument = std::tuple<device::Extent, cl_mem, cl_mem, cl_mem, cl_mem>;
BoundsArgument bounds_argument(const Request& request, const DeviceData& data, const Arena& arena);

/// Seeds for sampling. They decide speed only, and differ from run to run so that no input is always slow.
std::mt19937 sampling_seeds();

}  // namespace clsort
