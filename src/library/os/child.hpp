#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clsort {

/// How a child process ended, and what it wrote to its standard output.
struct ChildEnd {
    int status = 0;
    int signal = 0;  ///< The one that killed it, if any did.
    std::string output{};
};

/// The path by which this program can be run again.
std::string own_path();

/// Runs a program from the search path to its end, with `input` as its standard input, and one more `variable`, as
/// "NAME=value". Returns nothing if there is no such program.
std::optional<ChildEnd> run_child(const std::vector<std::string>& words, const std::string& input,
                                  const std::string& variable);

}  // namespace clsort
