// Preloaded into a program, this makes each file behave like one that is mounted on its own, on FUSE with direct I/O.
#include <dlfcn.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdio>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int rename(const char* /*from*/, const char* /*to*/) noexcept {
    errno = EBUSY;
    return -1;
}

void* mmap(void* address, size_t size, int protection, int flags, int file, off_t offset) noexcept {
    if (file >= 0 && (flags & MAP_SHARED) != 0) {
        errno = ENODEV;
        return MAP_FAILED;  // NOLINT(performance-no-int-to-ptr)
    }
    return reinterpret_cast<decltype(&mmap)>(dlsym(RTLD_NEXT, "mmap"))(address, size, protection, flags, file, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
