// Single instructions, which compilers spell differently.
#pragma once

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

}  // namespace clsort::os
