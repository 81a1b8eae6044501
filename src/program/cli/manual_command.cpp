// clsort manual: the man page, from the same tables as --help.
#include <clsort/clsort.h>

#include "base/text.hpp"
#include "cli/command.hpp"

namespace clsort {
namespace {

/// Plain text as a line of roff, in which every dash is one that can be typed.
std::string roff(std::string_view text) {
    std::string line = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
    for (const char c : text) {
        line += c == '-' ? "\\-" : (c == '\\' ? "\\e" : (c == '^' ? "\\(ha" : std::string{c}));
    }
    return line;
}

std::string flag_entries(const std::vector<Flag>& flags) {
    std::string text;
    for (const Flag& flag : flags) {
        const std::string letter = flag.letter != 0 ? fmt::format(R"(\fB\-{}\fR, )", flag.letter) : "";
        const std::string value = flag.value.empty() ? "" : fmt::format(R"( \fI{}\fR)", roff(flag.value));
        text +=
            fmt::format(".TP\n{}\\fB\\-\\-{}\\fR{}\n{}\n", letter, roff(flag.name), value, roff(flag.explanation()));
    }
    return text;
}

void print_manual(const std::vector<Command>& commands) {
    fmt::print(
        ".TH CLSORT 1 \"\" \"clsort {}\"\n.SH NAME\nclsort \\- sort numbers on any OpenCL device\n.SH SYNOPSIS\n.nf\n",
        clsort_version());
    for (const Command& command : commands) {
        fmt::print("\\fB{}\\fR [flags]\n", roff(invocation("clsort", command)));
    }
    fmt::print(".fi\n.SH DESCRIPTION\n{}\n.PP\nEvery command takes these flags:\n{}.SH COMMANDS\n",
               roff("Integers sort by value. Floats sort as -inf to -0, +0 to +inf, then every NaN. Descending order "
                    "is the exact "
                    "reverse, and rows with equal keys keep their order in both. With no device flag the best device "
                    "is used: a "
                    "discrete GPU, another GPU, an accelerator, a CPU."),
               flag_entries(universal_flags()));
    for (const Command& command : commands) {
        fmt::print(".SS {}\n{}\n{}", roff(invocation("clsort", command)), roff(command.summary),
                   flag_entries(command.flags));
    }
    fmt::print(
        ".SH EXIT STATUS\n{}\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf it is set and not empty, trace uses no colour.\n"
        ".TP\n.B CLSORT_NO_CACHE\nIf it is set, compiled kernels are not kept in the user's cache folder.\n"
        ".SH SEE ALSO\nThe pages on files, the library, performance and the classroom are installed in\n"
        ".IR share/doc/clsort .\n",
        exit_statuses);
}

}  // namespace

Command manual_command(const std::vector<Command>& commands) {
    return {"manual",
            "",
            "Print the man page. To read it: clsort manual | man -l -",
            {},
            [&commands](const Arguments& /*arguments*/) {
                print_manual(commands);
                return 0;
            }};
}

}  // namespace clsort
