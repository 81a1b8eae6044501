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
        if (use.is_result() && array.buffer != nullptr) {
            results.emplace_back(DeviceArray{array.buffer, array.offset * use.unit()}, use.bytes());
        }
    };
    for_operands(add, uses, data);
    return results;
}

class BlankingDriver final : public Driver {
public:
    explicit BlankingDriver(const BuildContext& context)
        : Driver{context},
          job_{make_inner_driver(context, request_, scratch_)},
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
    Operands<Use> uses_ = operands_of(request_);
    std::unique_ptr<Driver> job_;
    Sharing sharing_;
    cl::Kernel blank_;
};

}  // namespace

std::unique_ptr<Driver> make_job_driver(const Problem& problem, Loader& loader) {
    bool blanks = false;
    if (problem.request.reads_its_extent()) {
        for_operands([&](const Use& use) { blanks = blanks || use.is_result(); }, operands_of(problem.request));
    }
    return blanks ? build_driver<BlankingDriver>({problem, loader}) : make_driver(problem, loader);
}

void blank_results(Chain& chain, const Request& request, const DeviceData& data) {
    for (const auto& [array, bytes] : results_in(operands_of(request), data)) {
        chain.clear(array, bytes);
    }
}

}  // namespace clsort
