// What a machine can lack that makes drivers fail without saying why.
#pragma once

#include <filesystem>
#include <string>

namespace clsort {

/// Where PoCL keeps the kernels that it builds, or else the nearest folder above that exists.
std::filesystem::path existing_cache_folder();

/// Whether a folder's disk is too full for a driver's builds.
bool is_full(const std::filesystem::path& folder);

/// A sentence for each such lack, each after a space. Mostly empty.
std::string hardships();

}  // namespace clsort
