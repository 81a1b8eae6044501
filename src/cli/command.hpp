#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/flags.hpp"

namespace clsort {

class Engine;
struct Contender;

struct Command {
    std::string_view name;  ///< Empty for the bare command.
    std::string_view operands;
    std::string_view summary;
    std::vector<Flag> flags;
    std::function<int(const Arguments&)> run;
};

/// Other people's sorts that can run beside clsort on the engine's device.
using PeerFinder = std::function<std::vector<Contender>(Engine&)>;

Command try_command();
Command sort_command();
Command devices_command();
Command bench_command(const PeerFinder& peers = {});

/// Runs the command that the first word names, or else the first command. Prints any error, and
/// returns the exit status.
int run_program(std::string_view program, const std::vector<Command>& commands, int argc, char** argv);

}  // namespace clsort
