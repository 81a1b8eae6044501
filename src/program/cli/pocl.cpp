#include "cli/pocl.hpp"

#include <filesystem>
#include <string>
#include <thread>

#include "os/file.hpp"
#include "os/system.hpp"
#include "runtime/hardship.hpp"

namespace clsort {
namespace {

namespace fs = std::filesystem;

/// A cache that lasts as long as the process.
class TemporaryCache {
public:
    TemporaryCache() : folder_{os::make_private_folder("clsort-pocl-")} {
        if (!folder_.empty()) {
            os::set_environment("POCL_CACHE_DIR", folder_.string());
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
    if (os::usable_cores() == std::thread::hardware_concurrency() && os::environment("POCL_AFFINITY").empty()) {
        os::set_environment("POCL_AFFINITY", "1");
    }
    // Without a cache that it can write to, PoCL reports no devices, or builds nothing.
    if (const fs::path folder = existing_cache_folder(); !os::may_write_in(folder) || is_full(folder)) {
        static const TemporaryCache cache;
    }
}

}  // namespace clsort
