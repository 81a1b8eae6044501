#include "host/vectors/words.hpp"

#include <array>

namespace clsort {

std::span<const WordSorts* const> word_sorts() {
#ifdef CLSORT_X86_VECTORS
    static constexpr std::array all{&avx512_sorts, &avx2_sorts, &scalar_sorts};
    // The C runtime has asked the processor before any constructor ran.
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("bmi2");
    const std::size_t first = has_avx512 ? 0 : (__builtin_cpu_supports("avx2") ? 1 : 2);
    return std::span{all}.subspan(first);
#else
    static constexpr std::array all{&scalar_sorts};
    return all;
#endif
}

}  // namespace clsort
