#include "devices/children/isolation.hpp"

#include "base/text.hpp"
#include "cli/progress_line.hpp"
#include "os/console.hpp"
#include "os/system.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

/// Its value is the number of parts that are over.
constexpr const char* child_mark = "CLSORT_FIRST_PART";

/// Opening a device has this long, whatever the limit for a case.
constexpr unsigned opening_seconds = 120;

double seconds_now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Adds what a child has said. Returns whether it got to the end.
bool add_outcomes(const os::ChildEnd& end, unsigned seconds, IsolatedRun& run) {
    std::optional<PartOutcome> part;
    for (const Json& line : read_events(end)) {
        if (line.contains("done")) {
            return true;
        }
        if (line.contains("facts")) {
            run.facts = line["facts"];
        } else if (line.contains("begin")) {
            part = PartOutcome{.name = line["begin"], .seconds = line["at"], .failure = line["begin"]};
        } else if (part && line.contains("case")) {
            part->failure = line["case"];
            part->seed = line["seed"];
            ++part->cases;
        } else if (part && line.contains("end")) {
            run.parts.push_back({part->name, line["at"].get<double>() - part->seconds, line["end"]});
            part.reset();
        }
    }
    if (!part) {
        throw Failure{Fault::failure, "the driver {} outside any check",
                      end.met_deadline ? "hung" : fmt::format("crashed ({})", end.cause)};
    }
    part->seconds = seconds_now() - part->seconds;
    part->verdict = end.met_deadline ? "timeout" : "crash";
    part->failure += end.met_deadline ? fmt::format(": it had not ended after {} s, and was stopped", seconds)
                                      : fmt::format(": it brought the process down ({})", end.cause);
    run.parts.push_back(*part);
    return false;
}

}  // namespace

Checks::Checks(std::uint64_t first, unsigned seconds)
    : EventWriter{opening_seconds}, first_{first}, seconds_{seconds} {}

void Checks::describe(const Json& facts) const {
    say({{"facts", facts}});
}

bool Checks::begin(const std::string& name, std::uint64_t parts) {
    if (begun_++ < first_) {
        return false;
    }
    say({{"begin", name}, {"at", seconds_now()}});
    os::set_deadline(seconds_);
    title_ = fmt::format("[{}/{}] {}", begun_, parts, name);
    os::is_terminal(stderr) ? show_status(title_) : tell(title_);
    last_shown_ = std::chrono::steady_clock::now();
    cases_ = 0;
    return true;
}

void Checks::announce(const std::string& what, std::uint64_t seed) {
    say({{"case", what}, {"seed", seed}});
    os::set_deadline(seconds_);
    ++cases_;
    // CI systems end a job that is silent for long.
    if (const auto now = std::chrono::steady_clock::now(); now - last_shown_ > std::chrono::seconds{30}) {
        const std::string status = fmt::format("{}: case {}", title_, cases_);
        os::is_terminal(stderr) ? show_status(status) : tell(status);
        last_shown_ = now;
    }
}

void Checks::end(const Json& result) const {
    say({{"end", result}, {"at", seconds_now()}});
}

std::vector<Flag> isolation_flags() {
    return {{0, "time-limit", "SECONDS", "Count a case that takes longer, with its builds, as a hang. Default: 300."},
            {0, "junit", "FILE.xml", "Also write the results as JUnit's XML."}};
}

std::optional<IsolatedRun> run_isolated(const char* command, const Arguments& arguments,
                                        const std::function<void(Checks&)>& work) {
    const auto seconds = static_cast<unsigned>(arguments.number("time-limit", 1, 86400).value_or(300));
    if (const auto first = parse_unsigned(os::environment(child_mark))) {
        Checks checks{*first, seconds};
        checks.relay_errors([&] {
            work(checks);
            checks.say({{"done", true}});
        });
        return std::nullopt;
    }
    std::vector<std::string> words = os::own_command(arguments.words().size() + 1);
    words.emplace_back(command);
    words.insert(words.end(), arguments.words().begin(), arguments.words().end());
    IsolatedRun run{Json::object(), {}};
    for (bool done = false; !done;) {
        const auto end = os::run_child(words, "", fmt::format("{}={}", child_mark, run.parts.size()));
        show_status("");
        if (!end) {
            throw Failure{Fault::failure, "cannot run {} again", quote(words.front())};
        }
        done = add_outcomes(*end, seconds, run);
    }
    return run;
}

}  // namespace clsort
