#pragma once

#include <memory>
#include <random>
#include <string>
#include <string_view>

#include "ops/problem.hpp"
#include "runtime/chain.hpp"
#include "runtime/programs.hpp"

namespace clsort {

/// A sort's own buffers, as Scratch describes them.
struct ScratchBuffers {
    DeviceData copy;
    DeviceArray second_keys;
    cl::Buffer tables;
    DeviceData lists;
    cl::Buffer error_flag;  ///< One word, which a sort sets if it finds its offsets bad.

    /// `buffers` are in the order of Scratch::fields.
    ScratchBuffers(const std::vector<cl::Buffer>& buffers, cl::Buffer flag);
};

/// One algorithm, ready for one request: its kernels are built.
class Driver {
public:
    virtual ~Driver() = default;

    /// Sorts `data`, without waiting for the device. The scratch is no smaller than the plan asks.
    virtual void enqueue(Chain& chain, const DeviceData& data, const ScratchBuffers& scratch) = 0;
};

/// The largest group in which a kernel can run.
unsigned group_limit(const cl::Kernel& kernel, const cl::Device& device, const DeviceFacts& facts);

/// Thrown when the driver cannot run a kernel in groups as large as planned.
struct GroupTooLarge : std::exception {
    explicit GroupTooLarge(unsigned most) : limit{most} {}
    unsigned limit;
};

/// What a driver is made from.
struct BuildContext {
    Algorithm algorithm;
    Problem problem;
    cl::Device device;
    Programs& programs;
    /// The kernels that it, and those made from it, have handed out.
    std::shared_ptr<std::vector<cl_kernel>> used = std::make_shared<std::vector<cl_kernel>>();

    /// Builds a kernel, and checks that it can run in groups of `group`.
    [[nodiscard]] cl::Kernel kernel(std::string_view file, const std::string& options, const char* name,
                                    unsigned group) const;

    /// For a sort that this one runs.
    [[nodiscard]] BuildContext with(const Request& request) const {
        return {algorithm, problem.with(request), device, programs, used};
    }
};

/// The caller's arrays in the roles that a radix sort gives them. Only an argsort makes these differ.
struct Roles {
    DeviceData input;    ///< Where the entries come from.
    DeviceData working;  ///< What alternates with the scratch copy.
    DeviceData output;   ///< Where the result goes.

    Roles(const Request& request, const DeviceData& data, const ScratchBuffers& scratch);
};

/// What kernels take as BOUNDS_PARAMETER.
std::tuple<DeviceArray, cl_ulong, cl_ulong, cl_ulong> bounds_argument(const Request& request, const DeviceData& data);

/// Seeds for sampling. They decide speed only, and differ from run to run so that no input is always slow.
std::mt19937 sampling_seeds();

struct RadixPlan;
struct TallyPlan;

/// Chooses among the others.
std::unique_ptr<Driver> make_driver(const BuildContext& context);

std::unique_ptr<Driver> make_select_driver(const BuildContext& context);
std::unique_ptr<Driver> make_segment_driver(const BuildContext& context);
std::unique_ptr<Driver> make_network_driver(const BuildContext& context);
std::unique_ptr<Driver> make_plain_radix_driver(const BuildContext& context);
std::unique_ptr<Driver> make_fused_driver(const BuildContext& context);
std::unique_ptr<Driver> make_radix_driver(const BuildContext& context, const RadixPlan& plan);
std::unique_ptr<Driver> make_tally_driver(const BuildContext& context, const TallyPlan& plan);
std::unique_ptr<Driver> make_cpu_driver(const BuildContext& context);

}  // namespace clsort
