#include "os/system.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "os/windows/calls.hpp"

namespace clsort::os {

std::string environment(const char* name) {
    return fetch_text([&](wchar_t* to, DWORD room) { return GetEnvironmentVariableW(widen(name).c_str(), to, room); });
}

void set_environment(const char* name, const std::string& value) {
    _wputenv_s(widen(name).c_str(), widen(value).c_str());
}

unsigned usable_cores() {
    return std::max(std::thread::hardware_concurrency(), 1U);
}

std::uint64_t host_memory() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    require(GlobalMemoryStatusEx(&status) != 0);
    return status.ullTotalPhys;
}

std::optional<std::uint64_t> address_space_limit() {
    return std::nullopt;
}

bool offers_large_pages() {
    return false;
}

void* allocate_aligned(std::uint64_t bytes) {
    constexpr std::uint64_t page = 4096;
    return _aligned_malloc((bytes / page + 1) * page, page);
}

void free_aligned(void* memory) {
    _aligned_free(memory);
}

char* resize_pages(char* old, std::uint64_t old_bytes, std::uint64_t bytes) {
    auto* memory = static_cast<char*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
    if (memory != nullptr && old != nullptr) {
        std::memcpy(memory, old, old_bytes);
        free_pages(old, old_bytes);
    }
    return memory;
}

void free_pages(char* memory, std::uint64_t /*bytes*/) {
    VirtualFree(memory, 0, MEM_RELEASE);
}

// The heap always returns large blocks.
void return_freed_memory() {}

void trim_heap() {}

void forgo_large_pages() {}

bool is_main_thread() {
    return false;
}

std::string library_holding(const void* /*code*/) {
    return {};
}

void keep_library_loaded() {
    static const wchar_t inside = 0;
    HMODULE library = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &inside, &library);
}

void* opencl_function(const char* name) {
    HMODULE loader = LoadLibraryExW(L"OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return loader != nullptr ? reinterpret_cast<void*>(GetProcAddress(loader, name)) : nullptr;
}

// There is no fork.
void call_after_fork(void (* /*in_child*/)()) {}

}  // namespace clsort::os
