#include "bench/bench_command.hpp"
#include "devices/shared_flags.hpp"

int main(int argc, char** argv) {
    using namespace clsort;
    // To describe the other commands takes as long as to sort a small file.
    if (argc > 1 && std::string_view{argv[1]} == "sort") {
        return run_program("clsort", {sort_command()}, argc, argv, describe_opencl_failure);
    }
    std::vector commands{try_command(),  sort_command(),  devices_command(), selftest_command(), bench_command(),
                         tune_command(), trace_command(), network_command(), prove_command(),    kernels_command()};
    for (const std::vector<Command>& group : {lab_commands(), exercise_commands()}) {
        commands.insert(commands.end(), group.begin(), group.end());
    }
    commands.push_back(manual_command(commands));
    commands.push_back(completion_command(commands));
    return run_program("clsort", commands, argc, argv, describe_opencl_failure);
}
