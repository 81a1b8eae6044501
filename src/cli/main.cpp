#include "cli/command.hpp"

int main(int argc, char** argv) {
    using namespace clsort;
    std::vector commands{try_command(),   sort_command(),    devices_command(), selftest_command(), bench_command(),
                         trace_command(), network_command(), prove_command(),   kernels_command()};
    for (const Command& lab : lab_commands()) {
        commands.push_back(lab);
    }
    commands.push_back(manual_command(commands));
    commands.push_back(completion_command(commands));
    return run_program("clsort", commands, argc, argv);
}
