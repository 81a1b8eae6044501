#include "cli/command.hpp"

int main(int argc, char** argv) {
    using namespace clsort;
    return run_program("clsort", {try_command(), sort_command(), devices_command(), bench_command()}, argc, argv);
}
