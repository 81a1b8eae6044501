#include "cli/command.hpp"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <new>
#include <nlohmann/json.hpp>

#include "base/error_hints.hpp"
#include "base/text.hpp"
#include "cli/pocl.hpp"
#include "os/console.hpp"
#include "os/file.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

/// Whether --json was given, and no object is printed yet.
bool json_is_owed = false;

/// A line for each command whose name starts so.
std::string list_commands(std::string_view program, const std::vector<Command>& commands, std::string_view start) {
    std::string text;
    for (const Command& command : commands) {
        if (!command.name.empty() && command.name.starts_with(start)) {
            text += wrap(fmt::format("  {} ", invocation(program, command)), command.summary, 27);
        }
    }
    return text;
}

void print_help(std::string_view program, const std::vector<Command>& commands, const Command& command) {
    fmt::print("Usage: {} [flags]\n{}\n\n", invocation(program, command), command.summary);
    if (&command == &commands.front() && commands.size() > 1) {
        fmt::print(
            "Examples:\n  {0} -r -s 2^24\n  {0} sort table.csv -c price\n\n"
            "Other commands, each with its own --help:\n{1}\nFlags:\n",
            program, list_commands(program, commands, ""));
    }
    fmt::print("{}", describe(command.flags));
    fmt::print("\n{}", wrap("Exit status: ", exit_statuses, 0));
}

/// Takes the command's name off the front of the words.
Command* take_command(std::vector<Command>& commands, std::vector<std::string>& words) {
    for (Command& command : commands) {
        const std::vector<std::string> name = split(command.name, " ");
        if (!command.name.empty() && words.size() >= name.size() &&
            std::equal(name.begin(), name.end(), words.begin())) {
            words.erase(words.begin(), words.begin() + std::ssize(name));
            return &command;
        }
    }
    return &commands.front();
}

int dispatch(std::string_view program, std::vector<Command> commands, std::vector<std::string> words) {
    Command* command = take_command(commands, words);
    // The first word of two alone.
    if (const std::string group = words.empty() ? "" : list_commands(program, commands, words.front() + " ");
        command == &commands.front() && !group.empty()) {
        if (words.back() != "-h" && words.back() != "--help") {
            throw Failure{Fault::usage, "'{}' needs one of these next, before any flag:\n  {}", words.front(),
                          trim(group)};
        }
        fmt::print("Commands, each with its own --help:\n{}", group);
        return 0;
    }
    std::ranges::move(universal_flags(), std::back_inserter(command->flags));
    json_is_owed =
        std::ranges::count(words, "--json") > 0 && std::ranges::count(command->flags, "json", &Flag::name) > 0;
    Arguments arguments{join_flags({command->flags, command->foreign_flags}), words};
    if (arguments.has("help") && !command->h_with_input.empty() && std::ranges::find(words, "--help") == words.end() &&
        (!arguments.operands().empty() || os::input_arrives())) {
        arguments.add_switch(std::string{command->h_with_input});
    } else if (arguments.has("help")) {
        print_help(program, commands, *command);
        return 0;
    }
    if (arguments.has("version")) {
        fmt::print("{} {}\n", program, CLSORT_VERSION);
        return 0;
    }
    const std::size_t most = command->operands.find("...") != npos ? npos : (command->operands.empty() ? 0 : 1);
    if (arguments.operands().size() > most) {
        const std::string& word = arguments.operands()[most];
        std::string hint;
        if (command->name.empty() && os::may_read(word)) {
            hint = "'clsort sort FILE' sorts a file, and ";
        } else if (command->name.empty() && !word.empty() && is_digit(word.front())) {
            hint = "-s gives the number of keys, and ";
        }
        throw Failure{Fault::usage, "unexpected argument {0}; {2}'{1} --help' lists the commands and flags",
                      quote(word), program, hint};
    }
    if (most == npos) {
        arguments.expand_wildcards();
    }
    if (!command->may_need_no_device) {
        prepare_pocl();
    }
    return command->run(arguments);
}

}  // namespace

std::string invocation(std::string_view program, const Command& command) {
    return std::string{trim(fmt::format("{} {}", trim(fmt::format("{} {}", program, command.name)), command.operands))};
}

std::vector<Flag> universal_flags() {
    return {{'h', "help", "", "Show the help."}, {0, "version", "", "Show the version."}};
}

void note_json_printed() {
    json_is_owed = false;
}

int run_program(std::string_view program, const std::vector<Command>& commands, int argc, char** argv,
                FailureDescriber describe_failure) {
    const auto report = [&](Fault fault, std::string_view message) {
        if (json_is_owed) {
            const nlohmann::json object{{"error", message}, {"status", fault}};
            std::puts(object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
        }
        std::fflush(stdout);
        tell(fmt::format("{}: {}", program, message));
        return static_cast<int>(fault);
    };
    try {
        const int status = dispatch(program, commands, os::start_program(argc, argv));
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            return report(Fault::failure, "cannot write to standard output");
        }
        return status;
    } catch (const Failure& error) {
        return report(error.fault(), error.what());
    } catch (const std::bad_alloc&) {
        return report(Fault::failure, "out of host memory");
    } catch (const std::exception& error) {
        const std::string hints = error_hints();
        return report(Fault::failure,
                      describe_failure(error).value_or(error.what() + (hints.empty() ? "" : "." + hints)));
    }
}

}  // namespace clsort
