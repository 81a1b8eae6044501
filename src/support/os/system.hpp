// The machine and the process. Nothing outside this folder includes a system's own headers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clsort::os {

/// An environment variable; empty if it is not set.
std::string environment(const char* name);

/// It must come before a second thread runs.
void set_environment(const char* name, const std::string& value);

/// The number of cores that this process may use, by its affinity and its quota. It does not fail.
unsigned usable_cores();

/// The machine's physical memory, or its control group's limit if that is less, in bytes.
std::uint64_t host_memory();

/// What the user has limited the process's address space to, in bytes.
std::optional<std::uint64_t> address_space_limit();

/// Whether allocate_aligned() gives anything that a driver's own memory lacks.
bool offers_large_pages();

/// Memory that starts a page, on large pages if there is enough of it. Null if the system has too little.
void* allocate_aligned(std::uint64_t bytes);
void free_aligned(void* memory);

/// Like realloc(), but without a copy where the system can move pages. `old` is null, or has `old_bytes`.
char* resize_pages(char* old, std::uint64_t old_bytes, std::uint64_t bytes);
void free_pages(char* memory, std::uint64_t bytes);

/// From now on large blocks go back to the system when they are freed, which is slower and keeps the peak low.
void return_freed_memory();

/// Gives back the pages of the small blocks that have been freed so far.
void trim_heap();

/// From now on the process gets no large pages, of which one byte that is used takes all.
void forgo_large_pages();

/// False where the system cannot tell.
bool is_main_thread();

/// The file that this code was loaded from. Empty where the system cannot tell.
std::string library_holding(const void* code);

/// Keeps the library in memory until the process ends, for the threads that it leaves running.
void keep_library_loaded();

/// A function of the system's OpenCL loader, which this loads for good. Null if there is none.
void* opencl_function(const char* name);

/// Has the child of each later fork call this first.
void call_after_fork(void (*in_child)());

}  // namespace clsort::os
