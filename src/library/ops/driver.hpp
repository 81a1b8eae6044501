#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "model/records.hpp"
#include "ops/operation.hpp"
#include "runtime/arena.hpp"

namespace clsort {

/// A kernel, and what it needs of the device.
struct KernelSpec {
    std::string_view file;
    BuildOptions options;
    std::string name;
    unsigned group;
    std::uint64_t local_bytes;
    unsigned wave_width = 0;  ///< If not 0, it is built for this width, and again if its waves prove narrower.

    bool operator==(const KernelSpec&) const = default;

    [[nodiscard]] std::string option_text() const {
        return (wave_width > 0 ? options.with({{"-DWAVE_WIDTH", wave_width}}) : options).text();
    }
};

/// Gives drivers their kernels. This one gives null ones, which is enough for a plan, and calls no OpenCL.
class Loader {
public:
    virtual ~Loader() = default;

    /// Whether this operation may solve the problem. If so, its driver is made next.
    virtual bool admit(const Operation& /*operation*/, const Problem& /*problem*/) { return true; }

    /// `user` is null for a kernel of no operation.
    virtual cl::Kernel load(const KernelSpec& /*spec*/, const Operation* /*user*/) { return {}; }
};

/// What a driver is made from.
struct BuildContext {
    const Problem& problem;
    Loader& loader;
    const Operation* operation = nullptr;

    /// `local_bytes` is what it may take, if that is more than the problem's own limit.
    [[nodiscard]] cl::Kernel kernel(std::string_view file, const BuildOptions& options, std::string name,
                                    unsigned group, std::uint64_t local_bytes = 0) const {
        return loader.load({file, options, std::move(name), group, std::max(local_bytes, problem.local_bytes())},
                           operation);
    }

    /// The same for a kernel that is slower if it takes its waves for wider than they are: see kernels/block/Turns.h.
    [[nodiscard]] cl::Kernel ranking_kernel(std::string_view file, BuildOptions options, const char* name,
                                            unsigned group) const;
};

/// What kernels take as BOUNDS_PARAMETER. It does not retain the buffers.
using BoundsArgument = std::tuple<device::Extent, cl_mem, cl_mem, cl_mem, cl_mem>;
BoundsArgument bounds_argument(const Request& request, const DeviceData& data, const Arena& arena);

/// One operation, ready for one request.
class Driver {
public:
    explicit Driver(const BuildContext& context) : request_{context.problem.request} {}
    virtual ~Driver() = default;

    /// Launches the kernels, and does not wait. The arena has room for scratch().
    virtual void enqueue(Chain& chain, const DeviceData& data, Arena arena) = 0;

    [[nodiscard]] const Scratch& scratch() const { return scratch_; }

protected:
    [[nodiscard]] BoundsArgument bounds(const DeviceData& data, const Arena& arena) const {
        return bounds_argument(request_, data, arena);
    }
    [[nodiscard]] cl_ulong flip() const { return request_.order().flip(); }

    Request request_;
    Scratch scratch_;
};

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

/// It decides speed only, and differs from call to call so that no input is always slow.
cl_uint sampling_seed();

}  // namespace clsort
