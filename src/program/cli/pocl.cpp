#include "cli/pocl.hpp"

#include <filesystem>
#include <string>
#include <thread>

#include "base/error_hints.hpp"
#include "base/text.hpp"
#include "os/path.hpp"
#include "os/private_folder.hpp"
#include "os/signals.hpp"
#include "os/system.hpp"
#include "terminal/terminal.hpp"

namespace clsort {

void prepare_pocl() {
    // Unpinned, PoCL's threads often wake on one core, which doubles a short sort's time. It pins thread
    // i to core i, so that is only right when every core is ours. The user's own setting stands.
    if (os::usable_cores() == std::thread::hardware_concurrency() && os::environment("POCL_AFFINITY").empty()) {
        os::set_environment("POCL_AFFINITY", "1");
    }
    // Without a cache that it can write to, PoCL reports no devices, or builds nothing.
    if (!pocl_cache_trouble().empty()) {
        static const os::PrivateFolder cache{"clsort-pocl-"};
        if (!cache.path().empty()) {
            os::set_environment("POCL_CACHE_DIR", os::text_of(cache.path()));
        }
    }
}

void explain_driver_crashes() {
    os::set_last_words(
        printable(fmt::format("clsort: the OpenCL driver, or a kernel, has crashed. {}\n", pocl_cache_advice())));
}

std::string pocl_cache_advice() {
    return fmt::format("If PoCL's cache is damaged, deleting the folder '{}' cures that.",
                       os::text_of(pocl_cache_folder()));
}

}  // namespace clsort
