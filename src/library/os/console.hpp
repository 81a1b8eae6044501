// The standard streams.
#pragma once

#include <cstdio>

namespace clsort::os {

bool is_terminal(std::FILE* stream);

/// Whether standard input is a pipe or a file with bytes in it. It reads none.
bool input_is_waiting();

/// A file that is opened later would otherwise take a closed stream's number, and its messages. Using one still fails.
void hold_closed_streams();

/// Sends all that the process prints to standard error, and returns the one stream that still reaches standard output.
std::FILE* reserve_standard_output();

}  // namespace clsort::os
