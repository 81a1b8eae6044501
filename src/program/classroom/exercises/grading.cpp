// The child writes a line of JSON before each launch, and its grade last. If it dies, the last line says on what.
#include "classroom/exercises/grading.hpp"

#include <cstdio>
#include <fstream>
#include <iostream>
#include <iterator>

#include "base/text.hpp"
#include "classroom/exercises/grader.hpp"
#include "devices/shared_flags.hpp"
#include "os/child.hpp"
#include "os/console.hpp"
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

std::optional<Json> run_grader(std::vector<std::string> words, const std::string& source, unsigned seconds) {
    words.insert(words.end(), {"--time-limit", std::to_string(seconds)});
    const auto end = os::run_child(words, source, fmt::format("{}=1", child_mark));
    if (!end) {
        return std::nullopt;
    }
    const std::vector<std::string> lines = split(trim(end->output), "\n");
    Json last = lines.back().empty() ? Json::object() : Json::parse(lines.back());
    if (last.contains("error")) {
        throw Failure{static_cast<Fault>(last["status"]), "{}", last["error"].get<std::string>()};
    }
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

}  // namespace

Json grade_apart(const Exercise& exercise, const std::string& source, const Arguments& arguments) {
    const unsigned seconds = read_time_limit(arguments);
    const std::vector<std::string> command{os::own_path(), "exercise", "grade", std::string{exercise.name}};
    std::vector<std::string> on_device = command;
    for (const Flag& flag : device_flags()) {
        if (const auto value = arguments.get(std::string{flag.name})) {
            on_device.insert(on_device.end(), {fmt::format("--{}", flag.name), *value});
        }
    }
    Json grade = run_grader(on_device, source, seconds).value();
    bool simulated = false;
    if (grade["verdict"] == "passed" && !arguments.has("no-oclgrind")) {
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
        words.insert(words.end(), command.begin(), command.end());
        const auto second = run_grader(words, source, seconds);
        simulated = second.has_value();
        grade = second && second->at("verdict") != "passed" ? *second : grade;
    }
    grade["races_checked"] = simulated;
    return grade;
}

bool is_grading_child() {
    return !os::environment(child_mark).empty();
}

void grade_here(const Exercise& exercise, const Arguments& arguments) {
    // What a kernel prints goes to standard error.
    std::FILE* const parent = os::reserve_standard_output();
    const auto say = [&](const Json& json) {
        fmt::print(parent, "{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
        std::fflush(parent);
    };
    // The child ends itself, so that it does not spin on if its parent is killed.

    os::set_deadline(build_seconds);
    const std::string source{std::istreambuf_iterator<char>{std::cin}, {}};
    const unsigned seconds = read_time_limit(arguments);
    const Proctor proctor{[&](const Assignment& assignment) {
                              say({{"failed", assignment_json(assignment)}});
                              os::set_deadline(seconds);
                          },
                          simulator_report};
    try {
        const auto sorter = open_sorter(arguments);
        const Grade result = grade(sorter->engine(), exercise, source, proctor);
        Json json{{"verdict", result.verdict}, {"message", result.message}, {"inputs_passed", result.inputs}};
        if (result.failed) {
            json["failed"] = assignment_json(*result.failed, result.found);
        }
        say(json);
    } catch (const Failure& error) {
        say({{"error", error.what()}, {"status", error.fault()}});
    }
}

}  // namespace clsort
