// The standard streams.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace clsort::os {

bool is_terminal(std::FILE* stream);

/// Whether standard input is a pipe or a file with bytes in it. It reads none.
bool input_is_waiting();

/// The same, after waiting for a pipe's first byte or its end.
bool input_arrives();

/// Makes the standard streams carry bytes as they are, and returns the arguments after the program's name, in UTF-8.
std::vector<std::string> start_program(int argc, char** argv);

/// The files that an argument names. Where shells leave wildcards to programs, those are expanded.
std::vector<std::string> expand_wildcards(const std::string& argument);

/// Sends all that the process prints to standard error, and returns the one stream that still reaches standard output.
std::FILE* reserve_standard_output();

}  // namespace clsort::os
