#include "classroom/exercises/grade_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "devices/measure/text_table.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

std::string effort_text(const Exercise& exercise, const Json& effort) {
    TextTable table{{"  at most", "yours", "budget"}};
    for (const auto& [name, words, field] : effort_measures) {
        const std::uint64_t budget = exercise.budget.most.*field;
        table.start_row();
        table.add_words(fmt::format("  {}", words));
        table.add_number(effort[std::string{name}].dump());
        table.add_number(budget == Effort::any ? "any" : std::to_string(budget));
    }
    return table.text();
}

std::string input_text(const Json& failed) {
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
            table.add_words(printable(array.key()));
            for (const Json& element : array.value()) {
                table.add_number(element.dump());
            }
        }
    }
    return fmt::format("  The smallest input found on which it fails has {}:\n{}", fmt::join(numbers, ", "),
                       table.text());
}

}  // namespace

std::string grade_text(const Exercise& exercise, const Json& grade) {
    const std::string verdict = grade["verdict"];
    const std::string head = printable(fmt::format("{}: {}", grade["file"].get<std::string>(), exercise.name));
    const std::string message = printable(grade["message"].get<std::string>());
    const std::string effort = grade.contains("effort") ? effort_text(exercise, grade["effort"]) : "";
    if (verdict == "passed") {
        return fmt::format("{} passed on {} inputs, within its budget, and Oclgrind found no race.\n{}", head,
                           grade["inputs_passed"].dump(), effort);
    }
    if (verdict == "unchecked") {
        return fmt::format("{} is UNCHECKED\n  {}\n", head, message);
    }
    return fmt::format(
        "{} FAILED\n  {}\n{}{}", head, message,
        grade.contains("diagnosis") ? fmt::format("  {}\n", printable(grade["diagnosis"].get<std::string>())) : "",
        verdict != "over-budget" && grade.contains("failed") ? input_text(grade["failed"]) : effort);
}

std::string gradebook(const Json& grades) {
    std::string text = "file,exercise,verdict,points,out_of,message\n";
    for (const Json& grade : grades) {
        const auto cell = [&](const char* name) { return csv_cell(printable(grade[name].get<std::string>())); };
        text += fmt::format("{},{},{},{},{},{}\n", cell("file"), cell("exercise"), grade["verdict"].get<std::string>(),
                            grade["points"].is_null() ? "" : grade["points"].dump(), grade["out_of"].dump(),
                            cell("message"));
    }
    return text;
}

}  // namespace clsort
