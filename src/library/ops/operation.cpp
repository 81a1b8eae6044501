#include "ops/operation.hpp"

#include <algorithm>

#include "ops/driver.hpp"

namespace clsort {
namespace {

const Operation& operation_for(const Problem& problem) {
    for (const Operation* operation : operations()) {
        if (operation->takes(problem)) {
            return *operation;
        }
    }
    throw Error{Fault::usage, "{} does not run on a device", info(problem.algorithm).name};
}

}  // namespace

const Job* find_job(std::uint32_t number) {
    for (const Operation* operation : operations()) {
        if (const auto found = std::ranges::find(operation->jobs, number, &Job::number);
            found != operation->jobs.end()) {
            return &*found;
        }
    }
    return nullptr;
}

Operands<Use> operands_of(const Request& request) {
    return find_job(request.job_number())->operands(request);
}

std::uint64_t operand_bytes(const Request& request) {
    std::uint64_t total = 0;
    for_operands([&](const Use& use) { total += use.bytes(); }, operands_of(request));
    return total;
}

HostData allocate_operands(const Request& request) {
    HostData data;
    const auto allocate = [](HostArray& array, const Use& use) { array = HostArray{use.size, use.element_bytes}; };
    for_operands(allocate, data, operands_of(request));
    return data;
}

Scratch scratch_for(const Problem& problem) {
    return operation_for(problem).scratch(problem);
}

std::unique_ptr<Driver> make_driver(const BuildContext& context) {
    return operation_for(context.problem).build(context);
}

Scenes scenes_for(const Problem& problem, std::uint64_t most) {
    return operation_for(problem).scenes(problem, most);
}

}  // namespace clsort
