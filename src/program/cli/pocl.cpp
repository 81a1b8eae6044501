#include "cli/pocl.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <thread>

#include "base/parallel.hpp"
#include "runtime/hardship.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe)
namespace clsort {
namespace {

namespace fs = std::filesystem;

bool is_usable(const fs::path& folder) {
    std::error_code ignored;
    return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0 && !is_full(folder);
}

/// A cache that lasts as long as the process.
class TemporaryCache {
public:
    TemporaryCache() {
        std::error_code ignored;
        std::string pattern = (fs::temp_directory_path(ignored) / "clsort-pocl-XXXXXX").string();
        if (mkdtemp(pattern.data()) != nullptr) {
            folder_ = pattern;
            setenv("POCL_CACHE_DIR", folder_.c_str(), 1);
        }
    }
    TemporaryCache(const TemporaryCache&) = delete;
    TemporaryCache& operator=(const TemporaryCache&) = delete;
    ~TemporaryCache() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

private:
    fs::path folder_;
};

}  // namespace

void prepare_pocl() {
    // Unpinned, PoCL's threads often wake on one core, which doubles a short sort's time. It pins thread
    // i to core i, so that is only right when every core is ours. The user's own setting stands.
    if (usable_cores() == std::thread::hardware_concurrency()) {
        setenv("POCL_AFFINITY", "1", 0);
    }
    // Without a cache that it can write to, PoCL reports no devices, or builds nothing.
    if (!is_usable(existing_cache_folder())) {
        static const TemporaryCache cache;
    }
}

}  // namespace clsort
// NOLINTEND(concurrency-mt-unsafe)
