#pragma once

#include <clsort/clsort.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "model/scratch.hpp"
#include "ops/scenes.hpp"

namespace clsort {

class Driver;
struct BuildContext;

/// What a caller can ask for by a number of clsort.h.
struct Job {
    std::uint32_t number;
    std::uint32_t flags;  ///< Those that it takes.

    /// Fills in what is particular to this job, or throws a Rejection.
    void (*read)(const clsort_request& given, Request& request);

    /// What it does with each of the caller's arrays.
    Operands<Use> (*operands)(const Request& request);

    /// Does it in host memory, on the host's cores. The count is known, and the input right.
    void (*on_host)(const Request& request, const HostPointers& data);

    /// In host memory, these throw a Rejection for what a kernel would report: before the job, and after it.
    void (*check_input)(const Request& request, const HostPointers& data) = nullptr;
    void (*check_outcome)(const Request& request, const HostPointers& data) = nullptr;
};

/// One way to do some jobs on a device. It may call other operations, through the functions below.
struct Operation {
    /// The first operation of the table that takes a problem solves it.
    bool (*takes)(const Problem& problem);

    /// This plans, and calls no OpenCL.
    Scratch (*scratch)(const Problem& problem);

    std::unique_ptr<Driver> (*build)(const BuildContext& context);

    /// Small problems of up to `most` keys that between them launch every kernel, built with the same options.
    Scenes (*scenes)(const Problem& problem, std::uint64_t most);

    std::vector<Setting> (*settings)() = nullptr;

    /// The jobs that its folder defines.
    std::span<const Job> jobs{};
};

std::span<const Operation* const> operations();

/// Null if there is no such job.
const Job* find_job(std::uint32_t number);

Operands<Use> operands_of(const Request& request);

/// Of all the caller's arrays.
std::uint64_t operand_bytes(const Request& request);

HostData allocate_operands(const Request& request);

// These three go to the operation that takes the problem, whose algorithm is not `auto`.
Scratch scratch_for(const Problem& problem);
std::unique_ptr<Driver> make_driver(const BuildContext& context);
Scenes scenes_for(const Problem& problem, std::uint64_t most);

}  // namespace clsort
