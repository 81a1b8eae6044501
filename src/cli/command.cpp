#include "cli/command.hpp"

#include <clsort/clsort.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "cli/pocl.hpp"
#include "data/text.hpp"
#include "runtime/opencl.hpp"

namespace clsort {
namespace {

std::string invocation(std::string_view program, const Command& command) {
    return std::string{trim(fmt::format("{} {}", trim(fmt::format("{} {}", program, command.name)), command.operands))};
}

void print_help(std::string_view program, const std::vector<Command>& commands, const Command& command) {
    fmt::print("Usage: {} [flags]\n{}\n\n{}", invocation(program, command), command.summary, describe(command.flags));
    if (&command == &commands.front() && commands.size() > 1) {
        fmt::print("\nOther commands, each with its own --help:\n");
        for (auto other = commands.begin() + 1; other != commands.end(); ++other) {
            fmt::print("  {:<28} {}\n", invocation(program, *other), other->summary);
        }
    }
    fmt::print(
        "\nExit status: 0 success; 1 wrong result, device or I/O failure; 2 bad usage or input; 3 no matching "
        "device.\n");
}

int dispatch(std::string_view program, std::vector<Command> commands, std::vector<std::string> words) {
    auto command = std::find_if(commands.begin(), commands.end(), [&](const Command& each) {
        return !words.empty() && !each.name.empty() && each.name == words.front();
    });
    if (command == commands.end()) {
        command = commands.begin();
    } else {
        words.erase(words.begin());
    }
    command->flags.push_back({'h', "help", "", "Show this help."});
    command->flags.push_back({0, "version", "", "Show the version."});
    const Arguments arguments{command->flags, words};
    if (arguments.has("help")) {
        print_help(program, commands, *command);
        return 0;
    }
    if (arguments.has("version")) {
        fmt::print("{} {}\n", program, clsort_version());
        return 0;
    }
    if (const std::size_t most = command->operands.empty() ? 0 : 1; arguments.operands().size() > most) {
        throw Error{Fault::usage, "unexpected argument {}; '{} --help' lists the commands and flags",
                    quote(arguments.operands()[most]), program};
    }
    prepare_pocl();
    return command->run(arguments);
}

}  // namespace

int run_program(std::string_view program, const std::vector<Command>& commands, int argc, char** argv) {
    const auto report = [&](Fault fault, std::string_view message) {
        std::fflush(stdout);
        fmt::print(stderr, "{}: {}\n", program, message);
        return static_cast<int>(fault);
    };
    try {
        const int status = dispatch(program, commands, {argv + 1, argv + argc});
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            return report(Fault::failure, "cannot write to standard output");
        }
        return status;
    } catch (const Error& error) {
        return report(error.fault(), error.what());
    } catch (const cl::Error& error) {
        return report(Fault::failure, describe(error));
    } catch (const std::bad_alloc&) {
        return report(Fault::failure, "out of host memory");
    } catch (const std::exception& error) {
        return report(Fault::failure, error.what());
    }
}

}  // namespace clsort
