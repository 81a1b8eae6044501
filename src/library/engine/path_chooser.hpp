#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "engine/method.hpp"
#include "engine/path.hpp"
#include "ops/driver.hpp"

namespace clsort {

struct PreparedSort {
    Request request;
    Method method;
    Scratch scratch;
    std::unique_ptr<Driver> driver;
    std::string path;             ///< The name of its path.
    std::string fallback_reason;  ///< Why faster paths were given up. Mostly empty.
};

/// Finds the fastest path that works on a device. Kernels sort a few keys of its own, rightly, before they get a
/// caller's. Any number of threads may call it, and none waits for another's build.
class PathChooser {
public:
    /// What it needs of its owner.
    struct Stage {
        const DeviceFacts& facts;
        Programs& programs;
        std::mutex& launching;                        ///< Held from setting a kernel's arguments until its launch.
        std::function<void(std::uint64_t)> clear_to;  ///< Frees device memory, until no more than this is kept.
    };

    explicit PathChooser(Stage stage) : stage_{std::move(stage)} {}

    /// The scratch on the first path that is still open, or a refusal. Builds nothing.
    [[nodiscard]] Scratch check(const Request& request, const Method& method) const;

    /// Plans the sort, builds its kernels and tries them. If no path works, the error names the driver.
    std::shared_ptr<const PreparedSort> prepare(const Request& request, const Method& method);

    /// Closes the path of this sort, to all like it.
    void give_up(const PreparedSort& sort, const std::string& why);

    /// How often a path was closed. Plans from before a change no longer hold.
    [[nodiscard]] std::uint64_t paths_given_up() const;

private:
    /// What makes a job take other turns through the same kernels: its payload, segments, second buffer and live count.
    using Shape = std::tuple<std::size_t, bool, bool, bool>;
    /// Routes are closed to jobs of one key type, size of value and shape.
    using Closure = std::tuple<std::string, std::string_view, unsigned, Shape>;
    /// A kernel, and the shape that it was tried with.
    using Role = std::pair<cl_kernel, Shape>;

    [[nodiscard]] static Shape shape_of(const Request& request);
    [[nodiscard]] static Closure closure(const std::string& path, const Request& request);
    [[nodiscard]] Problem pose(const Request& request, const Method& method) const;
    [[nodiscard]] bool is_guarded(const Method& method) const;
    [[nodiscard]] std::optional<std::string> why_closed(const Path& path, const Request& request) const;
    void close(const std::string& path, const Request& request, const std::string& why);

    PreparedSort take(const Path& path, Problem problem, const Method& method);
    void build_programs(const Problem& problem);
    void earn_trust(const Problem& problem, const std::vector<cl_kernel>& kernels, const Method& method);

    Stage stage_;
    mutable std::mutex mutex_;  ///< For all below.
    std::shared_ptr<const PreparedSort> latest_;
    std::map<Closure, std::string> closed_;
    std::map<Role, std::uint64_t> tried_;  ///< With the count of the sort that the trial stood for.
    std::uint64_t paths_given_up_ = 0;
};

}  // namespace clsort
