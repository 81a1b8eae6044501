// The child tells of each launch before it, and of its grade last.
#include "classroom/exercises/grading.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "base/text.hpp"
#include "classroom/exercises/grader.hpp"
#include "classroom/keys_flag.hpp"
#include "devices/children/events.hpp"
#include "devices/shared_flags.hpp"
#include "files/io/input.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "os/private_folder.hpp"
#include "os/system.hpp"

namespace clsort {
namespace {

constexpr const char* child_mark = "CLSORT_GRADING";

/// For opening the device, and for the build. Some drivers finish that at the first launch.
constexpr unsigned build_seconds = 60;

unsigned read_time_limit(const Arguments& arguments) {
    return static_cast<unsigned>(arguments.number("time-limit", 1, 86400).value_or(10));
}

Json assignment_json(const Assignment& assignment, const std::vector<std::vector<std::int32_t>>& found = {}) {
    Json json;
    for (const auto& [name, value] : assignment.numbers) {
        json["arguments"][name] = value;
    }
    for (std::size_t i = 0; i < assignment.arrays.size(); ++i) {
        const Assignment::Array& array = assignment.arrays[i];
        if (array.is_input) {
            json["input"][array.name] = array.before;
        }
        if (!found.empty() && found[i] != array.after) {
            json["expected"][array.name] = array.after;
            json["found"][array.name] = found[i];
        }
    }
    return json;
}

/// The first report in Oclgrind's log, without its intermediate code, and without the lines that it quotes: it takes
/// those from the wrong file.
std::string simulator_report() {
    std::ifstream log{os::path_of(os::environment("OCLGRIND_LOG"))};
    std::string report;
    for (std::string line; std::getline(log, line) && !line.starts_with("Oclgrind:");) {
        if (std::string quoted; trim(line).starts_with("At line")) {
            line.pop_back();
            std::getline(log, quoted);
        }
        if (!trim(line).empty() && line.find("!dbg") == npos && line.find("Kernel:") == npos) {
            report += fmt::format("{}{}", report.empty() ? "" : "\n    ", trim(line));
        }
    }
    return report;
}

std::optional<Json> run_grader(const std::vector<std::string>& words, const std::string& source, unsigned seconds) {
    const auto end = os::run_child(words, source, fmt::format("{}=1", child_mark));
    if (!end) {
        return std::nullopt;
    }
    const std::vector<Json> events = read_events(*end);
    Json last = events.empty() ? Json::object() : events.back();
    if (last.contains("verdict")) {
        return last;
    }
    Json grade{{"verdict", end->met_deadline ? "timeout" : "crash"}};
    if (end->met_deadline) {
        grade["message"] = last.empty() ? "Its build did not end, and was stopped."
                                        : fmt::format(
                                              "It had not ended after {} s, and was stopped. Does a loop never end, or "
                                              "does a work-item miss a barrier?",
                                              seconds);
    } else {
        grade["message"] = fmt::format(
            "It brought the driver down ({}). Is an index far out of range, or does a work-item miss a barrier?",
            end->cause);
    }
    grade.update(last);
    return grade;
}

/// In a build it lies beside the program. Empty if there is none.
std::string find_plugin() {
    const std::filesystem::path folder = os::path_of(os::own_path()).parent_path();
    for (const char* place : {".", CLSORT_PLUGIN_FOLDER}) {
        std::error_code absent;
        if (const auto path = folder / place / "clsort-oclgrind.so"; std::filesystem::exists(path, absent)) {
            return os::text_of(path);
        }
    }
    return {};
}

/// Nothing if Oclgrind is not installed.
std::optional<Json> simulate(const std::vector<std::string>& command, const std::string& source, unsigned seconds,
                             bool uninitialised) {
    const os::PrivateFolder folder{"clsort-"};
    if (folder.path().empty()) {
        throw Failure{Fault::failure, "cannot make a folder in {}", quote(os::text_of(os::temporary_folder()))};
    }
    std::vector<std::string> words{"oclgrind",
                                   "--data-races",
                                   "--uniform-writes",
                                   "--max-errors",
                                   "1",
                                   "--log",
                                   os::text_of(folder.path() / "log")};
    if (uninitialised) {
        words.emplace_back("--uninitialized");
    }
    if (const std::string plugin = find_plugin(); !plugin.empty()) {
        words.insert(words.end(), {"--plugins", plugin});
    }
    words.insert(words.end(), command.begin(), command.end());
    return run_grader(words, source, seconds);
}

/// Joins a simulator's grade to that of the device.
void add_simulation(const std::optional<Json>& simulated, Json& grade) {
    grade["races_checked"] = simulated.has_value();
    const std::string verdict = simulated ? simulated->at("verdict") : "passed";
    if (grade["verdict"] != "passed") {
        if (verdict == "race" || verdict == "undefined" || verdict == "out-of-range") {
            grade["diagnosis"] = simulated->at("message");
        }
    } else if (verdict != "passed") {
        grade.update(*simulated);
    } else if (simulated && simulated->contains("effort")) {
        grade["effort"] = simulated->at("effort");
    } else {
        grade["verdict"] = "unchecked";
        grade["message"] =
            fmt::format("Its results were right on {} inputs. {}", grade["inputs_passed"].dump(),
                        simulated ? "To check its budget too, build clsort with Oclgrind's headers (liboclgrind-dev)."
                                  : "Races and its budget are checked only under Oclgrind, on all the inputs.");
    }
}

std::vector<std::int32_t> chosen_keys(const Exercise& exercise, const Arguments& arguments) {
    std::vector<std::int32_t> keys =
        arguments.has("keys") ? read_keys(arguments, exercise.key_bits) : std::vector<std::int32_t>{};
    if (!keys.empty() && std::ranges::count(exercise.counts, keys.size()) == 0) {
        throw Failure{Fault::usage, "{} is not run on {} keys, but on {}", exercise.name, keys.size(),
                      fmt::join(exercise.counts, ", ")};
    }
    return keys;
}

}  // namespace

Json grade_apart(const Exercise& exercise, const std::string& source, const Arguments& arguments) {
    const unsigned seconds = read_time_limit(arguments);
    const auto pass_on = [&](std::vector<std::string> words, std::initializer_list<const char*> flags) {
        for (const char* flag : flags) {
            if (const auto value = arguments.get(flag)) {
                words.push_back(fmt::format("--{}={}", flag, *value));
            }
        }
        return words;
    };
    const auto command =
        pass_on({os::own_path(), "exercise", "grade", exercise.folder.empty() ? exercise.name : exercise.folder},
                {"time-limit", "seed", "keys"});
    Json grade = run_grader(pass_on(command, {"platform", "type", "device"}), source, seconds).value();
    std::optional<Json> simulated;
    if (grade["verdict"] != "build" && grade["verdict"] != "launch" && !arguments.has("no-oclgrind") &&
        !arguments.has("keys")) {
        simulated = simulate(command, source, seconds, true);
        // Its check for uninitialised values crashes on some right kernels.
        if (simulated && simulated->at("verdict") == "crash") {
            simulated = simulate(command, source, seconds, false);
        }
    }
    add_simulation(simulated, grade);
    return grade;
}

bool is_grading_child() {
    return !os::environment(child_mark).empty();
}

void grade_here(const Exercise& exercise, const Arguments& arguments) {
    const EventWriter parent{build_seconds};
    const std::string source{Input{"-"}.head(~std::uint64_t{0})};
    const unsigned seconds = read_time_limit(arguments);
    const auto announce = [&](const Assignment& assignment) {
        parent.say({{"failed", assignment_json(assignment)}});
        os::set_deadline(seconds);
    };
    const auto read_accesses = [&](const Assignment& assignment) -> std::optional<Accesses> {
        const std::string log_path = os::environment("OCLGRIND_LOG");
        std::ifstream log{os::path_of(log_path + ".accesses")};
        return log && !log_path.empty() ? std::optional{judge_accesses(log, assignment, exercise.budget)}
                                        : std::nullopt;
    };
    parent.relay_errors([&] {
        const Proctor proctor{announce, simulator_report, read_accesses,
                              arguments.number("seed", 0, UINT64_MAX).value_or(0), chosen_keys(exercise, arguments)};
        const auto sorter = open_sorter(arguments);
        const Grade result = grade(sorter->engine(), exercise, source, proctor);
        Json json{{"verdict", result.verdict}, {"message", result.message}, {"inputs_passed", result.inputs}};
        if (result.failed) {
            json["failed"] = assignment_json(*result.failed, result.found);
        }
        for (const EffortMeasure& measure : effort_measures) {
            if (result.effort) {
                json["effort"][std::string{measure.name}] = (*result.effort).*measure.field;
            }
        }
        parent.say(json);
    });
}

}  // namespace clsort
