#include "jobs/blanking.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

/// An array with its offset in bytes, and its size.
using ByteRange = std::tuple<DeviceArray, cl_ulong>;

std::vector<ByteRange> results_in(const Operands<Use>& uses, const DeviceData& data) {
    std::vector<ByteRange> results;
    const auto add = [&](const Use& use, const DeviceArray& array) {
        if (use.is_result() && array.buffer() != nullptr) {
            results.emplace_back(DeviceArray{array.buffer, array.offset * use.unit()}, use.bytes());
        }
    };
    for_operands(add, uses, data);
    return results;
}

class BlankingDriver final : public Driver {
public:
    explicit BlankingDriver(const BuildContext& context)
        : uses_{operands_of(context.problem.request)},
          job_{make_driver(context)},
          sharing_{context.problem.with({u32})},
          blank_{sharing_.kernel(context, "core/Blank.cl", "blank")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        job_->enqueue(chain, data, arena);
        std::vector<ByteRange> results = results_in(uses_, data);
        results.resize(ceil_div(results.size(), 3) * 3);
        for (std::size_t i = 0; i < results.size(); i += 3) {
            const cl_ulong most =
                std::max({std::get<1>(results[i]), std::get<1>(results[i + 1]), std::get<1>(results[i + 2])});
            chain.launch(blank_, sharing_.stripes(most / 16), arena.faults_argument(), results[i], results[i + 1],
                         results[i + 2]);
        }
    }

private:
    Operands<Use> uses_;
    std::unique_ptr<Driver> job_;
    Sharing sharing_;
    cl::Kernel blank_;
};

}  // namespace

std::unique_ptr<Driver> make_job_driver(const BuildContext& context) {
    const Request& request = context.problem.request;
    bool has_results = false;
    for_operands([&](const Use& use) { has_results = has_results || use.is_result(); }, operands_of(request));
    return has_results && request.reads_its_extent() ? build_driver<BlankingDriver>(context) : make_driver(context);
}

void blank_results(Chain& chain, const Request& request, const DeviceData& data) {
    for (const auto& [array, bytes] : results_in(operands_of(request), data)) {
        chain.clear(array, bytes);
    }
}

}  // namespace clsort
