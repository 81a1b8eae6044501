// A driver may crash or hang, so checks of one run in a copy of this program. That child does the parts of a command in
// turn. If it dies, its part gets that verdict, and a new child goes on with the next.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/flags.hpp"
#include "devices/children/events.hpp"

namespace clsort {

/// The child's side.
class Checks : public EventWriter {
public:
    Checks(std::uint64_t first, unsigned seconds);

    /// Tells the parent something of the whole run.
    void describe(const Json& facts) const;

    /// Starts the next part. Returns false if an earlier child has had it.
    bool begin(const std::string& name, std::uint64_t parts);

    /// Names the case that runs next, and gives it the whole time limit. `seed` repeats it.
    void announce(const std::string& what, std::uint64_t seed = 0);

    void end(const Json& result) const;

private:
    std::uint64_t first_;
    unsigned seconds_;
    std::uint64_t begun_ = 0;
    std::uint64_t cases_ = 0;
    std::string title_;
    std::chrono::steady_clock::time_point last_shown_;
};

struct PartOutcome {
    std::string name;
    double seconds = 0;
    Json result{};            ///< Null if the child died.
    std::string verdict{};    ///< Then "crash" or "timeout".
    std::string failure{};    ///< And the case, and what happened.
    std::uint64_t cases = 0;  ///< How many were announced.
    std::uint64_t seed = 0;
};

struct IsolatedRun {
    Json facts;
    std::vector<PartOutcome> parts;
};

/// --time-limit and --junit.
std::vector<Flag> isolation_flags();

/// Runs the command again as a child, in which this call runs `work` and returns nothing. An error that `work` throws
/// is thrown here.
std::optional<IsolatedRun> run_isolated(const char* command, const Arguments& arguments,
                                        const std::function<void(Checks&)>& work);

}  // namespace clsort
