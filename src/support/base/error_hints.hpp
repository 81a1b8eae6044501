// What a machine can lack that makes drivers fail without saying why.
#pragma once

#include <filesystem>
#include <string>

namespace clsort {

/// Where PoCL keeps the kernels that it builds.
std::filesystem::path pocl_cache_folder();

/// Why PoCL could keep no build there, as a sentence without its full stop. Usually "".
std::string pocl_cache_trouble();

/// Hints to append to a driver's error (a low `ulimit -v`, a full disk), each after a space. Usually "".
std::string error_hints();

/// Whether the process has conda's own OpenCL loader, and the system has drivers, which that loader ignores.
bool conda_hides_drivers(const void* loader_function);

}  // namespace clsort
