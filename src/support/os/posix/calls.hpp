#pragma once

#include <fcntl.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace clsort::os {

[[noreturn]] inline void throw_errno() {
    throw std::system_error{errno, std::generic_category()};
}

/// A file in this folder that has no name, or -1 where there can be none.
inline int open_unnamed([[maybe_unused]] const std::filesystem::path& folder, [[maybe_unused]] int access,
                        [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
    return open(folder.c_str(), O_TMPFILE | O_CLOEXEC | access, mode);
#else
    return -1;
#endif
}

}  // namespace clsort::os
