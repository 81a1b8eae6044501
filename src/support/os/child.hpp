#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace clsort::os {

/// How a child process ended, and what it wrote to its standard output.
struct ChildEnd {
    std::string cause;          ///< Such as "status 1" or "Segmentation fault".
    bool met_deadline = false;  ///< It ended because of set_deadline().
    std::string output{};
};

/// The path by which this program can be run again.
std::string own_path();

/// The same as a command, before this process's `arguments` words. It has more than the path if the program was started
/// through a dynamic loader.
std::vector<std::string> own_command(std::size_t arguments);

/// Runs a program from the search path to its end, with `input` as its standard input, and one more `variable`, as
/// "NAME=value". Returns nothing if there is no such program.
std::optional<ChildEnd> run_child(const std::vector<std::string>& words, const std::string& input,
                                  const std::string& variable);

/// The part of that which depends on the system. It leaves the output in its file.
std::optional<ChildEnd> run_on_files(const std::vector<std::string>& words, const File& in, const File& out,
                                     const std::string& variable);

/// Has the system end this process after so many seconds, in place of any earlier deadline.
void set_deadline(unsigned seconds);

}  // namespace clsort::os
