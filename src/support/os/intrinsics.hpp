// Single instructions, which compilers spell differently.
#pragma once

#include <cstddef>
#include <cstdint>

#ifndef __GNUC__
#include <intrin.h>
#endif

namespace clsort::os {

inline std::uint64_t swap_bytes(std::uint64_t word) {
#ifdef __GNUC__
    return __builtin_bswap64(word);
#else
    return _byteswap_uint64(word);
#endif
}

/// GCC drops a call that only prefetches, unless it is inlined first.
[[gnu::always_inline]] inline void prefetch(const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#elif defined(_M_ARM64)
    __prefetch(address);
#else
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

/// Prefetches some lines at a distance from an address. They may lie outside its array.
[[gnu::always_inline]] inline void prefetch(const void* address, std::ptrdiff_t distance, std::size_t bytes = 1) {
    for (std::size_t line = 0; line < bytes; line += 64) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + distance + line));
    }
}

}  // namespace clsort::os
