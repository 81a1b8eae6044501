// This is linked into the program itself, and so comes before even a sanitizer's functions.
#include "shim/resources.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <new>

namespace shim {
namespace {

std::atomic<bool> starving = false;
std::atomic<bool> starves_for_good = false;
std::atomic<long> calls_left = 0;
std::atomic<std::size_t> bytes_asked = 0;

bool fails(std::size_t bytes) {
    bytes_asked.fetch_add(bytes, std::memory_order_relaxed);
    const long left = starving ? calls_left-- : 1;
    return left == 0 || (left < 0 && starves_for_good);
}

template <class Function>
Function* next_named(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

void starve(std::size_t skip, bool lasting) {
    calls_left = static_cast<long>(skip);
    starves_for_good = lasting;
    starving = true;
}

bool feed() {
    starving = false;
    return calls_left < 0;
}

std::size_t take_bytes_asked() {
    return bytes_asked.exchange(0);
}

}  // namespace shim

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-new-delete-overloads,cert-dcl54-cpp)
void* operator new(std::size_t bytes) {
    static auto* const real = shim::next_named<void*(std::size_t)>("_Znwm");
    return shim::fails(bytes) ? throw std::bad_alloc{} : real(bytes);
}

int posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) noexcept {
    static auto* const real = shim::next_named<int(void**, std::size_t, std::size_t)>("posix_memalign");
    return shim::fails(bytes) ? ENOMEM : real(memory, alignment, bytes);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*), void* argument) noexcept {
    static auto* const real =
        shim::next_named<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)>("pthread_create");
    return shim::fails(0) ? EAGAIN : real(thread, attributes, run, argument);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-new-delete-overloads,cert-dcl54-cpp)
