// A job is what a caller asks for by a number of clsort.h. Its folder holds all that is particular to it.
#pragma once

#include <clsort/clsort.h>

#include <span>
#include <string_view>

#include "base/dice.hpp"
#include "ops/operation.hpp"

namespace clsort {

class Loader;

struct JobKind {
    std::string_view name;
    std::uint32_t flags = 0;  ///< Those that it takes.
    bool takes_segments = false;
    bool takes_more_keys = false;
    bool takes_records = false;
    bool takes_direction = true;

    // Where the public structure has what jobs call by different names.
    clsort_array clsort_request::*out_keys = &clsort_request::out_keys;
    clsort_array clsort_request::*queries = &clsort_request::ranks;
    clsort_array clsort_request::*total = &clsort_request::group_count;

    /// Sets the job, with its own parameters, or throws a Rejection.
    void (*read)(const clsort_request& given, Request& request);

    /// Names the caller's arrays, and says what becomes of each.
    Operands<Use> (*operands)(const Request& request);

    /// In host memory, these throw a Rejection for what a kernel would report: before the job, and after it.
    void (*check_input)(const Request& request, const HostPointers& data) = nullptr;
    void (*check_outcome)(const Request& request, const HostPointers& data) = nullptr;

    /// Whether a kernel may find a fault in it, beyond its offsets and its live count. Null for never.
    bool (*may_be_faulty)(const Request& request) = nullptr;

    /// Does it on the host's cores. The count is known, and the input right.
    void (*on_host)(const Request& request, const HostPointers& data);

    /// The ways to do it on a device, the quickest first.
    std::span<const Operation* const> operations;

    /// These come before any of them, and cannot be named. One that takes a problem hands on a plainer one.
    std::span<const Operation* const> adapters{};

    /// Whether it leaves a device nothing to do. Null for never.
    bool (*is_empty)(const Request& request) = nullptr;

    /// Whether the result is a sorted order of keys, or the start of one. Such a job can go to a device in pieces, and
    /// is checked without being done again. Null for never.
    bool (*gives_sorted_order)(const Request& request) = nullptr;

    // For trials, the self-test and the tests.

    /// The right result, in the plainest code. `result` starts as a copy of the input, and the count is known.
    void (*reference)(const Request& request, const HostData& input, HostData& result);

    /// Makes generated keys into an input that the job takes. It changes nothing the second time.
    void (*fit_input)(const Request& request, HostData& data) = nullptr;

    /// Sets the job, and draws its own parameters, for this count of keys. `wide` asks for indices of 8 bytes.
    void (*draw)(Dice& dice, bool wide, Request& request);

    /// What the self-test runs at several counts, and in segments. The first is the usual request.
    std::span<const Request> examples{};
};

/// By their numbers. table.cpp lists them.
std::span<const JobKind* const> jobs();

inline const JobKind& job_of(const Request& request) {
    return *jobs()[request.job.index()];
}

inline bool gives_sorted_order(const Request& request) {
    return job_of(request).gives_sorted_order != nullptr && job_of(request).gives_sorted_order(request);
}

inline bool may_be_faulty(const Request& request) {
    return request.reads_its_extent() ||
           (job_of(request).may_be_faulty != nullptr && job_of(request).may_be_faulty(request));
}

inline void fit_input(const Request& request, HostData& data) {
    if (job_of(request).fit_input != nullptr) {
        job_of(request).fit_input(request, data);
    }
}

inline Operands<Use> operands_of(const Request& request) {
    return job_of(request).operands(request);
}

/// Of all the caller's arrays.
std::uint64_t operand_bytes(const Request& request);

HostData allocate_operands(const Request& request);

/// Where the public structure has each array of a job, but for the further keys.
Operands<clsort_array*> arrays_in(clsort_request& request, const JobKind& job);

/// The right result of any job. It shares no code with the sorts that it checks.
HostData reference_sort(const Request& request, const HostData& input);

/// Throws unless each of the settings of a tuning is some operation's, and in its range.
void check_settings(std::string_view settings);

/// Null unless some job has an operation of this name.
const Operation* find_operation(std::string_view name);

/// Chooses the operation: the one that is wanted by name, or else the first that pays and that the loader admits.
std::unique_ptr<Driver> make_driver(const Problem& problem, Loader& loader);

/// The same for a job that an operation hands on. Adds its scratch to that one's.
std::unique_ptr<Driver> make_inner_driver(const BuildContext& context, const Request& request, Scratch& scratch);

/// This only plans.
Scratch scratch_for(const Problem& problem);

}  // namespace clsort
