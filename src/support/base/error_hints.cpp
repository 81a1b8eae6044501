#include "base/error_hints.hpp"

#include "base/text.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "os/system.hpp"

namespace clsort {

std::filesystem::path pocl_cache_folder() {
    const auto variable = [](const char* name) { return os::path_of(os::environment(name)); };
    if (!variable("POCL_CACHE_DIR").empty()) {
        return variable("POCL_CACHE_DIR");
    }
    if (!variable("XDG_CACHE_HOME").empty()) {
        return variable("XDG_CACHE_HOME") / "pocl/kcache";
    }
    return variable("HOME").empty() ? "/tmp/pocl/kcache" : variable("HOME") / ".cache/pocl/kcache";
}

std::string pocl_cache_trouble() {
    std::error_code ignored;
    std::filesystem::path folder = std::filesystem::absolute(pocl_cache_folder(), ignored);
    while (!std::filesystem::exists(folder, ignored) && folder.has_relative_path()) {
        folder = folder.parent_path();
    }
    // A failed call reports all the space there can be. One build takes a few MiB while it runs.
    if (std::filesystem::space(folder, ignored).available < 16 << 20) {
        return fmt::format("The disk of '{}' is full", os::text_of(folder));
    }
    return os::may_write_in(folder) ? "" : fmt::format("'{}' is read-only", os::text_of(folder));
}

std::string error_hints() {
    std::string text;
    if (const auto limit = os::address_space_limit()) {
        text += fmt::format(" This process is limited to {} of address space (ulimit -v), and drivers need a lot.",
                            format_bytes(*limit));
    }
    if (const std::string trouble = pocl_cache_trouble(); !trouble.empty()) {
        text += fmt::format(" {}, and drivers keep the kernels that they build there.", trouble);
    }
    return text;
}

bool conda_hides_drivers(const void* loader_function) {
    std::error_code absent;
    const bool has_drivers = !std::filesystem::is_empty("/etc/OpenCL/vendors", absent) && !absent;
    // The loader lies in the environment's lib/.
    const std::filesystem::path loader = os::path_of(os::library_holding(loader_function));
    return has_drivers && os::environment("OCL_ICD_VENDORS").empty() &&
           std::filesystem::exists(loader.parent_path() / "../conda-meta", absent);
}

}  // namespace clsort
