#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/flags.hpp"

namespace clsort {

struct Command {
    std::string_view name;  ///< One or two words, or none for the bare command.
    std::string_view operands;
    std::string_view summary;
    std::vector<Flag> flags;
    std::function<int(const Arguments&)> run;
    std::string choices{};            ///< The words that its operand can be, as a Flag has them.
    std::string_view h_with_input{};  ///< The flag that -h stands for if there is an input, and not for --help.
    std::vector<Flag>
        foreign_flags{};  ///< Those of another program: parsed, so that `run` can refuse them, but not listed.
    bool may_need_no_device = false;  ///< It then calls prepare_pocl() itself, before it starts any thread.
};

inline constexpr std::string_view exit_statuses =
    "0 success; 1 wrong result, device or I/O failure; 2 bad usage or input; 3 no matching device.";

/// --help and --version, which every command has besides its own.
std::vector<Flag> universal_flags();

/// "clsort sort [FILE|-]".
std::string invocation(std::string_view program, const Command& command);

Command try_command();
Command sort_command();
Command devices_command();
Command selftest_command();
Command tune_command();
Command trace_command();
Command network_command();
Command prove_command();
Command kernels_command();
std::vector<Command> lab_commands();
std::vector<Command> exercise_commands();

/// These describe the commands, which must outlive them.
Command manual_command(const std::vector<Command>& commands);
Command completion_command(const std::vector<Command>& commands);

/// Says that standard output has had its one object of JSON, so that an error must not add another.
void note_json_printed();

/// Gives the words for an exception of a type that it knows.
using FailureDescriber = std::optional<std::string> (*)(const std::exception&);

/// Runs the command that the first words name, or else the first command. Prints any error, and
/// returns the exit status.
int run_program(std::string_view program, const std::vector<Command>& commands, int argc, char** argv,
                FailureDescriber describe_failure);

}  // namespace clsort
