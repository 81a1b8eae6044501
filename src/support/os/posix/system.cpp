#include "os/system.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>
#include <thread>

#include "os/control_groups.hpp"

namespace clsort::os {
namespace {

constexpr std::uint64_t page = 4096;
constexpr std::uint64_t large_page = 2 << 20;

/// Scattering to hundreds of buckets, or fetching rows in sorted order, misses the TLB far less on large pages.
void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::uint64_t bytes) {
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

void* map_pages(std::uint64_t bytes) {
    return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void* move_pages(char* old, std::uint64_t old_bytes, std::uint64_t bytes) {
#ifdef __linux__
    return mremap(old, old_bytes, bytes, MREMAP_MAYMOVE);
#else
    void* memory = map_pages(bytes);
    if (memory != MAP_FAILED) {
        std::memcpy(memory, old, old_bytes);
        munmap(old, old_bytes);
    }
    return memory;
#endif
}

}  // namespace

std::string environment(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return value != nullptr ? value : "";
}

void set_environment(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
}

unsigned usable_cores() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        // Not a static's initialiser, whose lock could be held across a fork.
        static std::atomic<std::uint64_t> quota = 0;
        if (quota == 0) {
            try {
                quota = group_core_limit().value_or(CPU_SETSIZE);
            } catch (const std::bad_alloc&) {
                return 1;
            }
        }
        return static_cast<unsigned>(std::min<std::uint64_t>(static_cast<unsigned>(CPU_COUNT(&allowed)), quota));
    }
#endif
    return std::max(std::thread::hardware_concurrency(), 1U);
}

std::uint64_t host_memory() {
    const std::uint64_t bytes =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    return std::min(bytes, group_memory_limit().value_or(bytes));
}

std::optional<std::uint64_t> address_space_limit() {
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        return space.rlim_cur;
    }
    return std::nullopt;
}

bool offers_large_pages() {
#ifdef MADV_HUGEPAGE
    return true;
#else
    return false;
#endif
}

void* allocate_aligned(std::uint64_t bytes) {
    const bool large = bytes >= large_page;
    const std::uint64_t rounded = (bytes / page + 1) * page;
    void* memory = nullptr;
    if (posix_memalign(&memory, large ? large_page : page, rounded) != 0) {
        return nullptr;
    }
    if (large) {
        prefer_large_pages(memory, rounded);
    }
    return memory;
}

void free_aligned(void* memory) {
    std::free(memory);
}

char* resize_pages(char* old, std::uint64_t old_bytes, std::uint64_t bytes) {
    void* memory = old != nullptr ? move_pages(old, old_bytes, bytes) : map_pages(bytes);
    if (memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
        return nullptr;
    }
    if (bytes > 2 * large_page) {
        prefer_large_pages(memory, bytes);
    }
    return static_cast<char*>(memory);
}

void free_pages(char* memory, std::uint64_t bytes) {
    munmap(memory, bytes);
}

void return_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 16);  // NOLINT(concurrency-mt-unsafe)
    // What one thread has freed can then serve another.
    mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe)
#endif
}

void trim_heap() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void forgo_large_pages() {
#ifdef __linux__
    prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
#endif
}

bool is_main_thread() {
#ifdef __linux__
    return gettid() == getpid();
#else
    return false;
#endif
}

std::string library_holding(const void* code) {
    Dl_info library{};
    return dladdr(code, &library) != 0 ? library.dli_fname : "";
}

// On Linux the linker has seen to it.
void keep_library_loaded() {
#ifndef __linux__
    dlopen(library_holding(reinterpret_cast<const void*>(&keep_library_loaded)).c_str(),
           RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
}

void* opencl_function(const char* name) {
#ifdef __APPLE__
    void* const loader = dlopen("/System/Library/Frameworks/OpenCL.framework/OpenCL", RTLD_LAZY);
#else
    void* const loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
#endif
    return loader != nullptr ? dlsym(loader, name) : nullptr;
}

void call_after_fork(void (*in_child)()) {
    pthread_atfork(nullptr, nullptr, in_child);
}

}  // namespace clsort::os
