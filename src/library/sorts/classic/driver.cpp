// Runs the classic kernels: one launch for each entry of the plan's schedule.
#include <map>
#include <utility>

#include "base/text.hpp"
#include "sorts/classic/int_driver.hpp"
#include "sorts/classic/plan.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace {

class NetworkDriver final : public IntDriver {
public:
    explicit NetworkDriver(const BuildContext& context)
        : NetworkDriver{
              context, plan_network(find_named(algorithms, context.problem.wanted, "algorithm").id, context.problem)} {}

    NetworkDriver(const BuildContext& context, NetworkPlan plan)
        : IntDriver{context, plan.length, plan.padding()}, plan_{std::move(plan)} {
        for (const NetworkLaunch& launch : plan_.schedule) {
            if (!kernels_.contains(launch.kernel)) {
                kernels_[launch.kernel] = context.kernel(plan_.file, {}, plan_.kernel_name(launch), plan_.group);
            }
        }
    }

private:
    void sort_ints(Chain& chain, cl_mem ints, Arena& /*arena*/) override {
        for (const NetworkLaunch& launch : plan_.schedule) {
            chain.launch_range(kernels_.at(launch.kernel), covering(launch.items, plan_.group), ints,
                               plan_.arguments(launch));
            // Odd-even transposition launches once a key, and drivers keep every queued launch in memory.
            if (chain.launches() % 4096 == 0) {
                chain.wait();
            }
        }
    }

    NetworkPlan plan_;
    std::map<NetworkKernel, cl::Kernel> kernels_;
};

constexpr Operation network(Algorithm algorithm) {
    return {info(algorithm).name, Kernels::plain,  build_driver<NetworkDriver>, nullptr, {},
            never_pays,           IntDriver::cases};
}

}  // namespace

const Operation bitonic_operation = network(Algorithm::bitonic);
const Operation bitonic_scalar_operation = network(Algorithm::bitonic_scalar);
const Operation odd_even_operation = network(Algorithm::odd_even);
const Operation odd_even_naive_operation = network(Algorithm::odd_even_naive);
const Operation odd_even_half_operation = network(Algorithm::odd_even_half);

}  // namespace clsort
