// Has the compiler vectorise a plain loop for each instruction set, where the loop is written.
#pragma once

#include "host/vectors/words.hpp"

namespace clsort {

#ifdef CLSORT_X86_VECTORS
template <class Loop>
[[gnu::target(CLSORT_AVX512), gnu::flatten]] auto with_avx512(Loop loop) {
    return loop();
}

template <class Loop>
[[gnu::target(CLSORT_AVX2), gnu::flatten]] auto with_avx2(Loop loop) {
    return loop();
}
#endif

/// Runs loop(), and all that it calls, in the processor's best instructions. It should capture by value, since a
/// store might change whatever it reaches by a reference.
template <class Loop>
auto vectorised(Loop loop) {
#ifdef CLSORT_X86_VECTORS
    if (const std::size_t bytes = best_sorts().vector_bytes; bytes > 0) {
        return bytes == 64 ? with_avx512(loop) : with_avx2(loop);
    }
#endif
    return loop();
}

}  // namespace clsort
