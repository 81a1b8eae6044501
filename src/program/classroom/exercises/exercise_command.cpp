// clsort exercise
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/text.hpp"
#include "classroom/exercises/grading.hpp"
#include "cli/command.hpp"
#include "devices/measure/text_table.hpp"
#include "devices/shared_flags.hpp"
#include "files/io/encoding.hpp"
#include "files/io/input.hpp"
#include "files/io/output.hpp"
#include "os/path.hpp"

namespace clsort {
namespace {

const Exercise& read_exercise(const Arguments& arguments) {
    if (arguments.operands().empty()) {
        throw Failure{Fault::usage, "name an exercise: {}", list_names(exercises())};
    }
    return find_named(exercises(), arguments.operands().front(), "exercise");
}

int list_exercises(const Arguments& arguments) {
    if (!arguments.operands().empty()) {
        fmt::print("{}", read_exercise(arguments).starter());
        return 0;
    }
    Json list = Json::array();
    TextTable table{{"exercise", "the kernel"}};
    for (const Exercise& exercise : exercises()) {
        list.push_back({{"name", exercise.name}, {"summary", exercise.summary}});
        table.start_row();
        table.add_words(std::string{exercise.name});
        table.add_words(std::string{exercise.summary});
    }
    arguments.has("json") ? print_json({{"exercises", list}})
                          : fmt::print(
                                "{}\n'clsort exercise start NAME' writes NAME.cl with the task, and 'clsort exercise "
                                "grade NAME' grades it.\n",
                                table.text());
    return 0;
}

int start_exercise(const Arguments& arguments) {
    const Exercise& exercise = read_exercise(arguments);
    const std::string path = arguments.get("output").value_or(exercise.file());
    if (std::error_code absent; path != "-" && !arguments.has("force") &&
                                std::filesystem::is_regular_file(os::path_of(path), absent) &&
                                Input{path}.head(exercise.starter().size() + 1) != exercise.starter()) {
        throw Failure{Fault::usage, "'{}' has been changed, so nothing was written; --force replaces it", path};
    }
    Output output{path};
    output.write(exercise.starter());
    output.commit();
    if (path != "-") {
        fmt::print("Wrote {}, with the task at its top. To grade it: clsort exercise grade {}{}\n", printable(path),
                   exercise.name, path == exercise.file() ? "" : " " + printable(path));
    }
    return 0;
}

std::string read_source(const std::string& path) {
    constexpr std::uint64_t most_bytes = 1 << 20;
    Input input{path};
    const std::string_view bytes = input.head(most_bytes + 1);
    if (bytes.size() > most_bytes) {
        throw Failure{Fault::usage, "it has more than {}, so it is no kernel", format_bytes(most_bytes)};
    }
    const std::string encoding = name_encoding(bytes);
    return std::string{encoding.starts_with("UTF") && needs_converting(encoding) ? Decoder{encoding}.decode(bytes, true)
                                                                                 : bytes};
}

void print_grade(const Exercise& exercise, const Json& grade, bool simulation_wanted) {
    const std::string file = printable(grade["file"].get<std::string>());
    if (grade["passed"]) {
        const char* unchecked = simulation_wanted ? "; install Oclgrind to check for races too" : "";
        fmt::print("{}: {} passed on {} inputs{}.\n", file, exercise.name, grade["inputs_passed"].get<std::uint64_t>(),
                   grade["races_checked"] ? ", and Oclgrind found no race" : unchecked);
        return;
    }
    fmt::print("{}: {} FAILED\n  {}\n", file, exercise.name, printable(grade["message"].get<std::string>()));
    if (!grade.contains("failed")) {
        return;
    }
    const Json& failed = grade["failed"];
    std::vector<std::string> numbers;
    for (const auto& number : failed["arguments"].items()) {
        numbers.push_back(fmt::format("{} = {}", number.key(), number.value().dump()));
    }
    TextTable table{{"", "index"}};
    for (std::size_t index = 0; index < failed["input"].front().size(); ++index) {
        table.add_number(std::to_string(index));
    }
    for (const char* part : {"input", "expected", "found"}) {
        const Json arrays = failed.value(part, Json::object());
        for (const auto& array : arrays.items()) {
            table.start_row();
            table.add_words(fmt::format("  {}", part));
            table.add_words(array.key());
            for (const Json& element : array.value()) {
                table.add_number(element.dump());
            }
        }
    }
    fmt::print("  The smallest input found on which it fails has {}:\n{}", fmt::join(numbers, ", "), table.text());
}

int grade_exercise(const Arguments& arguments) {
    const Exercise& exercise = read_exercise(arguments);
    if (is_grading_child()) {
        grade_here(exercise, arguments);
        return 0;
    }
    std::vector<std::string> files{arguments.operands().begin() + 1, arguments.operands().end()};
    if (files.empty()) {
        files.push_back(exercise.file());
    }
    Json results = Json::array();
    int status = 0;
    for (const std::string& file : files) {
        Json& grade = results.emplace_back(Json{{"file", file}, {"passed", false}});
        std::optional<std::string> source;
        try {
            source = read_source(file);
        } catch (const Failure& error) {
            // One bad file must not stop the marking of a class.
            grade.update({{"verdict", "unreadable"}, {"message", error.what()}});
            status = static_cast<int>(Fault::usage);
        }
        if (source) {
            grade.update(grade_apart(exercise, *source, arguments));
        }
        grade["passed"] = grade["verdict"] == "passed";
        status = grade["passed"] ? status : std::max(status, static_cast<int>(Fault::failure));
        if (!arguments.has("json")) {
            print_grade(exercise, grade, !arguments.has("no-oclgrind"));
            std::fflush(stdout);
        }
    }
    if (arguments.has("json")) {
        print_json({{"exercise", exercise.name}, {"results", results}});
    }
    return status;
}

}  // namespace

std::vector<Command> exercise_commands() {
    return {
        {"exercise start",
         "NAME",
         "Write an exercise's starter kernel, with its task.",
         {{'o', "output", "FILE", "Write here, and not to NAME.cl."},
          {0, "force", "", "Replace a file that has been changed."}},
         start_exercise,
         list_names(exercises())},
        {"exercise grade", "NAME [FILE]...", "Grade each file, or else NAME.cl.",
         join_flags({device_flags(),
                     {{0, "time-limit", "SECONDS", "Stop a kernel that takes longer over one input. Default: 10."},
                      {0, "no-oclgrind", "", "Do not look for races, even if Oclgrind is installed."},
                      json_flag()}}),
         grade_exercise, list_names(exercises())},
        {"exercise",
         "[NAME]",
         "List the tasks for 'exercise start' and 'exercise grade', or show one.",
         {json_flag()},
         list_exercises},
    };
}

}  // namespace clsort
