#pragma once

#include <memory>
#include <vector>

#include "model/scratch.hpp"
#include "ops/trial_cases.hpp"

namespace clsort {

class Driver;
struct BuildContext;

/// One way to do a job on a device.
struct Operation {
    /// Of a job's operations, the first that takes a problem solves it.
    bool (*takes)(const Problem& problem);

    /// This plans, and calls no OpenCL.
    Scratch (*scratch)(const Problem& problem);

    std::unique_ptr<Driver> (*build)(const BuildContext& context);

    /// Small problems of up to `most` keys that between them launch every kernel, built with the same options.
    TrialCases (*trial_cases)(const Problem& problem, std::uint64_t most);

    std::vector<Setting> (*settings)() = nullptr;
};

}  // namespace clsort
