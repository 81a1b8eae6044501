#include "engine/path_chooser.hpp"

#include <algorithm>

#include "base/error_hints.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "engine/trial_run.hpp"
#include "jobs/blanking.hpp"
#include "jobs/job.hpp"

namespace clsort {
namespace {

/// A failure on one line: its own words, and the start of any build log.
std::string in_brief(const std::string& message) {
    const std::vector<std::string> lines = split(message, "\n");
    return lines.size() > 1 && !lines[1].empty() ? fmt::format("{}: {:.200}", lines[0], lines[1]) : lines[0];
}

}  // namespace

PathChooser::Shape PathChooser::shape_of(const Request& request) {
    return {request.job.index(), request.is_segmented(), request.apart, request.live_bytes > 0};
}

PathChooser::Closure PathChooser::closure(const std::string& path, const Request& request) {
    return {path, request.type.name, request.value_bytes, shape_of(request)};
}

Problem PathChooser::pose(const Request& request, const Method& method) const {
    if (info(method.algorithm).on_host) {
        throw Failure{Fault::usage, "{} does not run on a device", info(method.algorithm).name};
    }
    return pose_problem(stage_.facts, request, method.local_size, method.tuning);
}

// A file that the user edited, a tuning that they chose, and a simulator that looks for faults must show them.
bool PathChooser::is_guarded(const Method& method) const {
    return method.tuning.empty() && stage_.programs.kernel_dir().empty() && !stage_.facts.simulated;
}

std::optional<std::string> PathChooser::why_closed(const Path& path, const Request& request) const {
    const std::lock_guard lock{mutex_};
    const auto found = closed_.find(closure(path.name(), request));
    return found != closed_.end() ? std::optional{found->second} : std::nullopt;
}

void PathChooser::close(const std::string& path, const Request& request, const std::string& why) {
    const std::lock_guard lock{mutex_};
    closed_[closure(path, request)] = why;
    latest_.reset();
    ++paths_given_up_;
}

void PathChooser::give_up(const PreparedSort& sort, const std::string& why) {
    if (is_guarded(sort.method)) {
        close(sort.path, sort.request, why);
    }
}

std::uint64_t PathChooser::paths_given_up() const {
    const std::lock_guard lock{mutex_};
    return paths_given_up_;
}

Scratch PathChooser::check(const Request& request, const Method& method) const {
    const Problem problem = pose(request, method);
    for (const Path& path : paths_for(method.algorithm, problem)) {
        if (is_guarded(method) && !why_closed(path, request)) {
            return check_feasible(method.algorithm, path.apply(problem), method.memory_limit);
        }
    }
    return check_feasible(method.algorithm, problem, method.memory_limit);
}

std::shared_ptr<const PreparedSort> PathChooser::prepare(const Request& request, const Method& method) {
    if (const std::lock_guard lock{mutex_}; latest_ && latest_->request == request && latest_->method == method) {
        return latest_;
    }
    const Problem problem = pose(request, method);
    const std::vector<Path> paths = paths_for(method.algorithm, problem);
    std::string fallback_reason;
    for (const Path& path : paths) {
        std::optional<std::string> why = is_guarded(method) ? why_closed(path, request) : std::nullopt;
        try {
            if (!why) {
                auto sort = std::make_shared<PreparedSort>(take(path, path.apply(problem), method));
                sort->fallback_reason = fallback_reason;
                const std::lock_guard lock{mutex_};
                latest_ = sort;
                return sort;
            }
        } catch (const KernelFailure& failure) {
            if (!is_guarded(method)) {
                throw;
            }
            why = in_brief(failure.what());
            close(path.name(), request, *why);
        }
        fallback_reason += fmt::format("{}{} failed: {}", fallback_reason.empty() ? "" : "\n", path.name(), *why);
    }
    // What stops them all may pass, so the next call starts afresh.
    const std::lock_guard lock{mutex_};
    for (const Path& path : paths) {
        closed_.erase(closure(path.name(), request));
    }
    const DeviceFacts& facts = stage_.facts;
    throw DeviceFailure{Fault::failure,
                        "{} does not work on {} with its driver, {} {}, so nothing was sorted.{}\n{}",
                        info(method.algorithm).name,
                        facts.name,
                        facts.platform,
                        facts.driver,
                        error_hints(),
                        fallback_reason};
}

PreparedSort PathChooser::take(const Path& path, Problem problem, const Method& method) {
    // Each retry lowers the group limit, so this ends.
    while (true) {
        const Scratch scratch = check_feasible(method.algorithm, problem, method.memory_limit);
        const auto kernels = std::make_shared<std::vector<cl_kernel>>();
        build_programs(problem);
        BuildContext context = building_with(stage_.programs, problem);
        context.load = [kernels, load = context.load](const KernelSpec& spec) {
            cl::Kernel kernel = load(spec);
            kernels->push_back(kernel());
            return kernel;
        };
        try {
            std::unique_ptr<Driver> driver = make_job_driver(context);
            if (is_guarded(method)) {
                earn_trust(problem, *kernels, method);
            }
            return {problem.request, method, scratch, std::move(driver), path.name(), ""};
        } catch (const GroupTooLarge& refused) {
            if (problem.facts.max_group == 1) {
                throw KernelFailure{Fault::failure, "the driver allows its kernels no work-items"};
            }
            problem.facts.max_group = std::clamp(refused.limit, 1U, problem.facts.max_group - 1);
        }
    }
}

void PathChooser::build_programs(const Problem& problem) {
    std::vector<ProgramName> missing;
    const auto note = [&](const KernelSpec& spec) {
        if (const ProgramName name{spec.file, spec.all_options()};
            !stage_.programs.has(name) && std::ranges::find(missing, name) == missing.end()) {
            missing.push_back(name);
        }
        return cl::Kernel{};
    };
    make_job_driver({problem, note});
    // CPU drivers compile one program at a time, whatever the threads.
    const bool side_by_side =
        stage_.facts.kind != DeviceKind::cpu && !stage_.facts.emulated && !stage_.facts.compiles_natively;
    parallel_claims(side_by_side ? cores_for(missing.size(), 1) : 1, missing.size(),
                    [&](unsigned, std::uint64_t index) { stage_.programs.program(missing[index]); });
}

void PathChooser::earn_trust(const Problem& problem, const std::vector<cl_kernel>& kernels, const Method& method) {
    const Request& request = problem.request;
    const auto role = [&](cl_kernel kernel) { return Role{kernel, shape_of(request)}; };
    // A trial for a few keys says little about many.
    const std::uint64_t count = std::clamp(request.count, least_trial_count, most_trial_count);
    const auto trusted = [&](cl_kernel kernel) { return 4 * tried_[role(kernel)] >= count; };
    if (const std::lock_guard lock{mutex_}; std::ranges::all_of(kernels, trusted)) {
        return;
    }
    TrialCases cases;
    std::uint64_t bytes = uncapped;
    for (std::uint64_t most = most_trial_count;
         most == most_trial_count || (bytes > method.memory_limit && most >= 128); most /= 2) {
        cases = trial_cases_for(problem, most);
        bytes = 0;
        for (const TrialCase& trial : cases) {
            bytes = std::max(bytes, trial_bytes(trial.problem));
        }
    }
    stage_.clear_to(method.memory_limit - std::min(bytes, method.memory_limit));
    cl::CommandQueue queue{stage_.programs.context(), stage_.programs.device()};
    for (const TrialCase& trial : cases) {
        run_trial(stage_.programs, trial, queue, stage_.launching);
    }
    const std::lock_guard lock{mutex_};
    for (cl_kernel kernel : kernels) {
        tried_[role(kernel)] = std::max(tried_[role(kernel)], count);
    }
}

}  // namespace clsort
