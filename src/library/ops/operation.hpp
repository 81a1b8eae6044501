#pragma once

#include <memory>
#include <vector>

#include "base/error.hpp"
#include "ops/trial_cases.hpp"

namespace clsort {

class Driver;
struct BuildContext;

/// The kernels that an operation has.
enum class Kernels {
    groups,  ///< For the work-groups of a GPU.
    alone,   ///< For the threads of a CPU.
    both,
    plain,  ///< The same for every device, with no tuning to fall back from.
};

/// One way to do a job on a device: what users name with -a, and what is tried, closed and reported.
struct Operation {
    std::string_view name;
    Kernels kernels;
    std::unique_ptr<Driver> (*build)(const BuildContext& context);

    /// Whether it can solve a problem of its job, and the same in words, for a refusal. Null for always.
    bool (*takes)(const Problem& problem) = nullptr;
    std::string_view limits{};

    /// Whether it is then quicker than the operations after it. Null for always.
    bool (*pays)(const Problem& problem) = nullptr;

    /// Small problems of up to `most` keys that between them launch each of its own kernels, with the same options.
    TrialCases (*trial_cases)(const Problem& problem, std::uint64_t most) = one_trial_case;

    std::vector<Setting> (*settings)() = nullptr;
};

/// For an operation that runs only by name.
inline bool never_pays(const Problem& /*problem*/) {
    return false;
}

/// Thrown when no operation that is wanted, and still open, takes a problem.
class NoOperation : public Refusal {
public:
    using Refusal::Refusal;
};

}  // namespace clsort
