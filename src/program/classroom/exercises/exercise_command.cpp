// clsort exercise
#include <fmt/format.h>

#include <filesystem>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classroom/exercises/grade_report.hpp"
#include "classroom/exercises/grading.hpp"
#include "cli/command.hpp"
#include "devices/measure/text_table.hpp"
#include "devices/shared_flags.hpp"
#include "files/io/input.hpp"
#include "files/io/output.hpp"
#include "os/path.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

const std::string& read_exercise_name(const Arguments& arguments) {
    if (arguments.operands().empty()) {
        throw Failure{Fault::usage, "name an exercise: {}", list_names(exercises())};
    }
    return arguments.operands().front();
}

int list_exercises(const Arguments& arguments) {
    if (!arguments.operands().empty()) {
        const Exercise exercise = find_exercise(read_exercise_name(arguments));
        arguments.has("json") ? print_json({{"name", exercise.name}, {"starter", exercise.starter}})
                              : fmt::print("{}", exercise.starter);
        return 0;
    }
    Json list = Json::array();
    TextTable table{{"exercise", "lesson", "the kernel"}};
    for (const Exercise& exercise : exercises()) {
        list.push_back({{"name", exercise.name}, {"lesson", exercise.lesson}, {"summary", exercise.summary}});
        table.start_row();
        table.add_words(exercise.name);
        table.add_number(std::to_string(exercise.lesson));
        table.add_words(exercise.summary);
    }
    arguments.has("json") ? print_json({{"exercises", list}})
                          : fmt::print(
                                "{}\n'clsort exercise start NAME' writes NAME.cl with the task, and 'clsort exercise "
                                "grade NAME' grades it.\n",
                                table.text());
    return 0;
}

int start_exercise(const Arguments& arguments) {
    const Exercise exercise = find_exercise(read_exercise_name(arguments));
    const std::string path = arguments.get("output").value_or(exercise.file());
    if (std::error_code absent; path != "-" && !arguments.has("force") &&
                                std::filesystem::is_regular_file(os::path_of(path), absent) &&
                                Input{path}.head(exercise.starter.size() + 1) != exercise.starter) {
        throw Failure{Fault::usage, "'{}' has been changed, so nothing was written; --force replaces it", path};
    }
    Output output{path};
    output.write(exercise.starter);
    output.commit();
    if (path != "-") {
        fmt::print("Wrote {}, with the task at its top. To grade it: clsort exercise grade {}{}\n", printable(path),
                   printable(read_exercise_name(arguments)), path == exercise.file() ? "" : " " + printable(path));
    }
    return 0;
}

std::vector<Exercise> read_exercises(const std::string& names) {
    std::vector<Exercise> list = names == "all" ? exercises() : std::vector<Exercise>{};
    for (const std::string& name : list.empty() ? split(names, ",") : std::vector<std::string>{}) {
        list.push_back(find_exercise(name));
    }
    return list;
}

struct Submission {
    const Exercise* exercise;
    std::string file;
};

/// Among several exercises, a file's name says which it answers.
std::vector<Submission> read_submissions(const std::vector<Exercise>& list, std::span<const std::string> files) {
    std::vector<Submission> all;
    for (const Exercise& exercise : files.empty() ? std::span{list} : std::span<const Exercise>{}) {
        all.push_back({&exercise, exercise.file()});
    }
    for (const std::string& file : files) {
        const auto named = std::ranges::find(list, os::text_of(os::path_of(file).filename()), &Exercise::file);
        if (list.size() > 1 && named == list.end()) {
            throw Failure{Fault::usage, "{} is not named after one of the exercises, as NAME.cl", quote(file)};
        }
        all.push_back({list.size() > 1 ? &*named : &list.front(), file});
    }
    return all;
}

/// The compiler knows every answer by its exercise's name.
void name_own_file(const Submission& submission, Json& text) {
    std::string named = text;
    const std::string& file = submission.file;
    for (const std::string& built : {submission.exercise->file(), std::string{"Answer.cl"}}) {
        for (auto at = named.find(built); at != npos; at = named.find(built, at + file.size())) {
            named.replace(at, built.size(), file);
        }
    }
    text = named;
}

Json grade_file(const Submission& submission, const Arguments& arguments) {
    const Exercise& exercise = *submission.exercise;
    Json grade{{"file", submission.file}, {"exercise", exercise.name}, {"passed", false}};
    std::string source;
    try {
        source = read_source(submission.file);
    } catch (const Failure& error) {
        // One bad file must not stop the marking of a class.
        grade.update({{"verdict", "unreadable"}, {"message", error.what()}});
    }
    if (!grade.contains("verdict")) {
        grade.update(grade_apart(exercise, source, arguments));
        name_own_file(submission, grade[grade.contains("diagnosis") ? "diagnosis" : "message"]);
    }
    const bool passed = grade["verdict"] == "passed";
    grade["passed"] = passed;
    grade["points"] = grade["verdict"] == "unchecked" ? Json{} : Json(passed ? exercise.points : 0);
    grade["out_of"] = exercise.points;
    return grade;
}

int status_of(const Json& grade, const Arguments& arguments) {
    const bool excused = grade["verdict"] == "unchecked" && (arguments.has("no-oclgrind") || arguments.has("keys"));
    if (grade["passed"] || excused) {
        return 0;
    }
    return static_cast<int>(grade["verdict"] == "unreadable" ? Fault::usage : Fault::failure);
}

int grade_exercise(const Arguments& arguments) {
    const std::string& names = read_exercise_name(arguments);
    if (is_grading_child()) {
        grade_here(find_exercise(names), arguments);
        return 0;
    }
    const bool text = wants_table(arguments);
    const std::vector<Exercise> list = read_exercises(names);
    const std::vector<Submission> submissions = read_submissions(list, std::span{arguments.operands()}.subspan(1));
    std::vector<Json> grades(submissions.size());
    parallel_claims(cores_for(grades.size(), 1), grades.size(),
                    [&](unsigned /*worker*/, std::uint64_t i) { grades[i] = grade_file(submissions[i], arguments); });
    int status = 0;
    for (std::size_t i = 0; i < grades.size(); ++i) {
        status = std::max(status, status_of(grades[i], arguments));
        fmt::print("{}", text ? grade_text(*submissions[i].exercise, grades[i]) : "");
    }
    if (arguments.has("json")) {
        print_json({{"exercise", names}, {"results", grades}});
    } else if (!text) {
        fmt::print("{}", gradebook(grades));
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
        {"exercise grade", "NAME [FILE]...",
         "Grade each file, or else NAME.cl. NAME may be a folder, a list with commas, or all.",
         join_flags({device_flags(),
                     {{0, "time-limit", "SECONDS", "Stop a kernel that takes longer over one input. Default: 10."},
                      {0, "no-oclgrind", "", "Check only the results, and not races or the budget."},
                      {0, "seed", "N", "Choose other random inputs. Default: 0."},
                      {0, "keys", "K,K...", "Run only on these keys, and let the kernel print."},
                      json_flag(),
                      {0, "csv", "", "Print a gradebook, and nothing else."}}}),
         grade_exercise, list_names(exercises())},
        {"exercise",
         "[NAME]",
         "List the tasks for 'exercise start' and 'exercise grade', or show one.",
         {json_flag()},
         list_exercises},
    };
}

}  // namespace clsort
