#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "engine/feasibility.hpp"
#include "engine/rows.hpp"
#include "ops/kernel_shelf.hpp"

namespace clsort {

/// What makes a job take other turns through the same kernels: its kind, segments, second buffer, live count and
/// records.
using JobShape = std::tuple<std::size_t, bool, bool, bool, bool>;

/// An operation in one row of tuning, for jobs of one key type, size of value and shape. A failure closes only this.
struct Path {
    const Operation* operation;
    TuningRow row;
    std::string_view key_type;
    unsigned value_bytes;
    JobShape shape;

    auto operator<=>(const Path&) const = default;
};

struct PreparedJob {
    Request request;
    Method method;
    std::unique_ptr<Driver> driver;
    std::string path_name{};        ///< As clsort_last_path() gives it.
    std::string operations{};       ///< Their names, from the outermost in: "by-order + resident".
    std::vector<Path> paths{};      ///< One for each of those.
    std::string fallback_reason{};  ///< Why faster paths were given up. Mostly empty.
};

/// Finds the fastest path that works on a device. Kernels do a small job of its own, rightly, before they get a
/// caller's. Any number of threads may call it, and none waits for another's build.
class PathChooser {
public:
    /// What it needs of its owner.
    struct Stage {
        Programs& programs;
        std::mutex& launching;                        ///< Held from setting a kernel's arguments until its launch.
        std::function<void(std::uint64_t)> clear_to;  ///< Frees device memory, until no more than this is kept.
    };

    explicit PathChooser(Stage stage) : stage_{std::move(stage)} {}

    /// The scratch on the first path that is still open, or a refusal. Builds nothing.
    Scratch check(const Request& request, const Method& method) {
        return walk(request, method, false).driver->scratch();
    }

    /// Plans the job, builds its kernels and tries them. If no path works, the error names the driver.
    std::shared_ptr<const PreparedJob> prepare(const Request& request, const Method& method);

    /// Closes every path of a job whose result was wrong, since any of them may be at fault.
    void give_up(const PreparedJob& job, const std::string& why);

    /// How often a path was closed. Plans from before a change no longer hold.
    [[nodiscard]] std::uint64_t paths_given_up() const;

private:
    class Draft;
    struct Part;
    using Failures = std::vector<std::pair<Path, std::string>>;

    [[nodiscard]] bool is_guarded(const Method& method) const;
    void close(const Path& path, const std::string& why);

    PreparedJob walk(const Request& request, const Method& method, bool builds);

    /// Goes through the operations in one row. Adds the closed paths that it passes over to `failures`.
    PreparedJob take(const TuningRow& row, Problem problem, const Method& method, bool builds, Failures& failures);
    /// Builds the kernels that the draft lacks, or else tries one operation. Returns the largest group that may work.
    unsigned advance(const Draft& draft, const Method& method);
    void earn_trust(const Part& part, const TuningRow& row, const Method& method);

    Stage stage_;
    KernelShelf shelf_{stage_.programs};
    Tuning own_tuning_ = tuning_for(stage_.programs.facts());
    mutable std::mutex mutex_;                                ///< For all below.
    std::vector<std::shared_ptr<const PreparedJob>> recent_;  ///< The latest first.
    std::map<Path, std::string> closed_;
    std::map<std::pair<cl_kernel, JobShape>, std::uint64_t> tried_;  ///< The count that each trial stood for.
    std::uint64_t paths_given_up_ = 0;
};

}  // namespace clsort
