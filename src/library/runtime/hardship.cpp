#include "runtime/hardship.hpp"

#include "base/text.hpp"
#include "os/path.hpp"
#include "os/system.hpp"

namespace clsort {
namespace {

std::filesystem::path cache_folder() {
    const auto variable = [](const char* name) { return os::path_of(os::environment(name)); };
    if (!variable("POCL_CACHE_DIR").empty()) {
        return variable("POCL_CACHE_DIR");
    }
    if (!variable("XDG_CACHE_HOME").empty()) {
        return variable("XDG_CACHE_HOME") / "pocl/kcache";
    }
    return variable("HOME").empty() ? "/tmp/pocl/kcache" : variable("HOME") / ".cache/pocl/kcache";
}

}  // namespace

std::filesystem::path existing_cache_folder() {
    std::error_code ignored;
    std::filesystem::path folder = std::filesystem::absolute(cache_folder(), ignored);
    while (!std::filesystem::exists(folder, ignored) && folder.has_relative_path()) {
        folder = folder.parent_path();
    }
    return folder;
}

bool is_full(const std::filesystem::path& folder) {
    // A failed call reports all the space there can be.
    std::error_code ignored;
    return std::filesystem::space(folder, ignored).available < 4 << 20;
}

std::string hardships() {
    std::string text;
    if (const auto limit = os::address_space_limit()) {
        text += fmt::format(" This process is limited to {} of address space (ulimit -v), and drivers need a lot.",
                            format_bytes(*limit));
    }
    if (const auto folder = existing_cache_folder(); is_full(folder)) {
        text += fmt::format(" The disk of '{}' is full, and drivers keep the kernels that they build there.",
                            os::text_of(folder));
    }
    return text;
}

}  // namespace clsort
