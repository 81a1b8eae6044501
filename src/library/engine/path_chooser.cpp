#include "engine/path_chooser.hpp"

#include <algorithm>
#include <atomic>

#include "base/error_hints.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "engine/trial_run.hpp"
#include "jobs/blanking.hpp"
#include "jobs/job.hpp"

namespace clsort {
namespace {

/// Enough for the jobs of a frame.
constexpr std::size_t most_recent_jobs = 16;

/// A failure on one line: its own words, and the start of any build log.
std::string in_brief(const std::string& message) {
    const std::vector<std::string> lines = split(message, "\n");
    return lines.size() > 1 && !lines[1].empty() ? fmt::format("{}: {:.200}", lines[0], lines[1]) : lines[0];
}

JobShape shape_of(const Request& request) {
    return {request.job.index(), request.is_segmented(), request.apart, request.live_bytes > 0, request.has_records()};
}

/// A trial for a few keys says little about many.
std::uint64_t count_to_try(const Request& request) {
    return std::clamp(request.count, least_trial_count, most_trial_count);
}

std::string describe_failures(const std::vector<std::pair<Path, std::string>>& failures) {
    std::string lines;
    for (const auto& [path, why] : failures) {
        lines += fmt::format("{}{} failed: {}", lines.empty() ? "" : "\n", path.row.label(path.operation->name), why);
    }
    return lines;
}

}  // namespace

/// One operation of a job, and what it still lacks.
struct PathChooser::Part {
    Path path;
    Problem problem;
    std::vector<KernelSpec> unbuilt{};
    std::vector<cl_kernel> untried{};
};

/// Keeps closed paths out of a job, and notes its parts. It builds only for a trial.
class PathChooser::Draft final : public Loader {
public:
    Draft(PathChooser& chooser, const TuningRow& in_row, bool guarded, Failures* failures)
        : row{in_row}, chooser_{chooser}, guarded_{guarded}, failures_{failures} {}

    bool admit(const Operation& operation, const Problem& problem) override {
        const Request& request = problem.request;
        const Path path{&operation, {row.alone, row.word}, request.type.name, request.value_bytes, shape_of(request)};
        const std::lock_guard lock{chooser_.mutex_};
        const auto closed = guarded_ ? chooser_.closed_.find(path) : chooser_.closed_.end();
        if (closed == chooser_.closed_.end()) {
            parts.push_back({path, problem});
        } else if (failures_ != nullptr && std::ranges::count(*failures_, path, &Failures::value_type::first) == 0) {
            failures_->emplace_back(*closed);
        }
        return closed == chooser_.closed_.end();
    }

    cl::Kernel load(const KernelSpec& spec, const Operation* user) override {
        if (failures_ == nullptr) {
            return chooser_.shelf_.load(spec, user);
        }
        const auto latest =
            std::find_if(parts.rbegin(), parts.rend(), [&](const Part& each) { return each.path.operation == user; });
        Part& part = latest != parts.rend() ? *latest : parts.front();
        cl::Kernel kernel = chooser_.shelf_.find(spec);
        if (kernel() == nullptr) {
            part.unbuilt.push_back(spec);
        } else if (const std::lock_guard lock{chooser_.mutex_};
                   guarded_ && 4 * chooser_.tried_[{kernel(), shape_of(part.problem.request)}] <
                                   count_to_try(part.problem.request)) {
            part.untried.push_back(kernel());
        }
        return kernel;
    }

    [[nodiscard]] bool is_ready() const {
        return std::ranges::all_of(parts,
                                   [](const Part& part) { return part.unbuilt.empty() && part.untried.empty(); });
    }

    TuningRow row;
    std::vector<Part> parts;  ///< From the outermost in.

private:
    PathChooser& chooser_;
    bool guarded_;
    Failures* failures_;  ///< Null in a trial.
};

// A file that the user edited, a tuning that they chose, and a simulator that looks for faults must show them.
bool PathChooser::is_guarded(const Method& method) const {
    return method.tuning.empty() && stage_.programs.kernel_dir().empty() && !stage_.programs.facts().simulated;
}

void PathChooser::close(const Path& path, const std::string& why) {
    const std::lock_guard lock{mutex_};
    closed_.emplace(path, why);
    recent_.clear();
    ++paths_given_up_;
}

void PathChooser::give_up(const PreparedJob& job, const std::string& why) {
    if (is_guarded(job.method)) {
        for (const Path& path : job.paths) {
            close(path, why);
        }
    }
}

std::uint64_t PathChooser::paths_given_up() const {
    const std::lock_guard lock{mutex_};
    return paths_given_up_;
}

std::shared_ptr<const PreparedJob> PathChooser::prepare(const Request& request, const Method& method) {
    std::unique_lock lock{mutex_};
    auto found = std::ranges::find_if(
        recent_, [&](const auto& job) { return job->request == request && job->method == method; });
    if (found == recent_.end()) {
        lock.unlock();
        auto job = std::make_shared<const PreparedJob>(walk(request, method, true));
        lock.lock();
        recent_.resize(std::min(recent_.size(), most_recent_jobs - 1));
        found = recent_.insert(recent_.end(), std::move(job));
    }
    std::rotate(recent_.begin(), found, found + 1);
    return recent_.front();
}

PreparedJob PathChooser::walk(const Request& request, const Method& method, bool builds) {
    if (info(method.algorithm).on_host) {
        throw Failure{Fault::usage, "{} does not run on a device", method.name()};
    }
    const DeviceFacts& facts = stage_.programs.facts();
    const Problem posed{facts, request, method.tuning.empty() ? own_tuning_ : tuning_for(facts, method.tuning),
                        method.local_size, method.name()};
    Failures failures;
    for (const TuningRow& row : rows_for(posed)) {
        Problem problem = posed;
        problem.alone = row.alone;
        problem.wanted = row.wanted.empty() ? posed.wanted : row.wanted;
        if (!row.word.empty()) {
            problem.tuning = tuning_for(facts, row.word);
        }
        try {
            return take(row, std::move(problem), method, builds, failures);
        } catch (const NoOperation&) {
            if (failures.empty()) {
                throw;
            }
        }
    }
    // What stops them all may pass, so the next call starts afresh.
    const std::lock_guard lock{mutex_};
    for (const auto& failure : failures) {
        closed_.erase(failure.first);
    }
    throw DeviceFailure(Fault::failure, "{} does not work on {} with its driver, {} {}, so nothing was sorted.{}\n{}",
                        method.name(), facts.name, facts.platform, facts.driver, error_hints(),
                        describe_failures(failures));
}

PreparedJob PathChooser::take(const TuningRow& row, Problem problem, const Method& method, bool builds,
                              Failures& failures) {
    // Each round builds a kernel, tries an operation, closes a path or lowers the limit on groups, so this ends.
    while (true) {
        check_can_run(method, problem);
        Draft draft{*this, row, is_guarded(method), &failures};
        std::unique_ptr<Driver> driver = make_job_driver(problem, draft);
        check_fits(problem, driver->scratch(), method.memory_limit);
        if (builds && !draft.is_ready()) {
            problem.facts.max_group = advance(draft, method);
            continue;
        }
        PreparedJob job{problem.request, method, std::move(driver)};
        for (const Part& part : draft.parts) {
            const std::string_view name = part.path.operation->name;
            job.operations.append(job.operations.empty() || name.empty() ? "" : " + ").append(name);
            job.paths.push_back(part.path);
        }
        const Operation& last = *job.paths.back().operation;
        const std::string_view chosen =
            last.kernels == Kernels::plain ? last.name : (row.alone ? "radix-cpu" : "radix");
        job.path_name = row.label(method.name() == "auto" ? chosen : method.name());
        job.fallback_reason = describe_failures(failures);
        return job;
    }
}

unsigned PathChooser::advance(const Draft& draft, const Method& method) {
    const unsigned planned = draft.parts.front().problem.facts.max_group;
    std::atomic<unsigned> max_group = planned;
    const auto attempt = [&](const Part& part, const auto& work) {
        try {
            try {
                work();
            } catch (const GroupTooLarge& refused) {
                if (planned == 1) {
                    throw KernelFailure{Fault::failure, "the driver allows its kernels no work-items"};
                }
                max_group = std::clamp(refused.limit, 1U, planned - 1);
            }
        } catch (const KernelFailure& failure) {
            if (!is_guarded(method)) {
                throw;
            }
            close(part.path, in_brief(failure.what()));
        }
    };
    // One kernel of each program.
    std::vector<std::pair<const Part*, const KernelSpec*>> builds;
    for (const Part& part : draft.parts) {
        for (const KernelSpec& spec : part.unbuilt) {
            if (std::ranges::none_of(builds, [&](const auto& other) {
                    return other.second->file == spec.file && other.second->options == spec.options;
                })) {
                builds.emplace_back(&part, &spec);
            }
        }
    }
    // CPU drivers compile one program at a time, whatever the threads.
    const DeviceFacts& facts = stage_.programs.facts();
    const bool side_by_side = facts.kind != DeviceKind::cpu && !facts.emulated && !facts.compiles_natively;
    parallel_claims(side_by_side ? cores_for(builds.size(), 1) : 1, builds.size(), [&](unsigned, std::uint64_t index) {
        attempt(*builds[index].first, [&] { shelf_.load(*builds[index].second, nullptr); });
    });
    if (builds.empty()) {
        // The innermost comes first, so that the others' trials can rely on it.
        const Part& part = *std::find_if(draft.parts.rbegin(), draft.parts.rend(),
                                         [](const Part& each) { return !each.untried.empty(); });
        attempt(part, [&] { earn_trust(part, draft.row, method); });
    }
    return max_group;
}

void PathChooser::earn_trust(const Part& part, const TuningRow& row, const Method& method) {
    Problem problem = part.problem;
    // An adapter cannot be named, and hands on whatever was.
    problem.wanted = find_operation(part.path.operation->name) != nullptr ? part.path.operation->name : problem.wanted;
    TrialCases cases;
    std::uint64_t bytes = uncapped;
    for (std::uint64_t most = most_trial_count;
         most == most_trial_count || (bytes > method.memory_limit && most >= 128); most /= 2) {
        cases = part.path.operation->trial_cases(problem, most);
        bytes = 0;
        for (const TrialCase& trial : cases) {
            bytes = std::max(bytes, trial_bytes(trial.problem));
        }
    }
    stage_.clear_to(method.memory_limit - std::min(bytes, method.memory_limit));
    cl::CommandQueue queue{stage_.programs.context(), stage_.programs.device()};
    for (const TrialCase& trial : cases) {
        Draft loader{*this, row, true, nullptr};
        run_trial(loader, trial, queue, stage_.launching);
    }
    const std::lock_guard lock{mutex_};
    for (cl_kernel kernel : part.untried) {
        std::uint64_t& tried = tried_[{kernel, shape_of(problem.request)}];
        tried = std::max(tried, count_to_try(problem.request));
    }
}

}  // namespace clsort
