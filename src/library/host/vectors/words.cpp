#include "host/vectors/words.hpp"

#include <algorithm>
#include <array>

#include "os/system.hpp"

namespace clsort {
namespace {

/// The widest first. Null stands for one that this processor lacks.
auto sorts_that_run() {
#ifdef CLSORT_X86_VECTORS
    __builtin_cpu_init();
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512vl");
    return std::array{has_avx512 ? &avx512_sorts : nullptr, has_avx2 ? &avx2_sorts : nullptr, &scalar_sorts};
#elif defined(CLSORT_ARM_VECTORS)
    return std::array{&neon_sorts, &scalar_sorts};
#else
    return std::array{&scalar_sorts};
#endif
}

[[maybe_unused]] const bool has_chosen = [] {
    const std::string wanted = os::environment("CLSORT_VECTORS");
    chosen_sorts = nullptr;
    for (const WordSorts* each : sorts_that_run()) {
        if (each != nullptr && (chosen_sorts == nullptr || each->name == wanted)) {
            chosen_sorts = each;
        }
    }
#ifdef CLSORT_X86_VECTORS
    half_loops = chosen_sorts == &avx512_sorts && __builtin_cpu_supports("avx512vbmi2") ? &avx512_halves : nullptr;
#endif
    return true;
}();

}  // namespace

constinit const WordSorts* chosen_sorts = &scalar_sorts;
constinit const HalfLoops* half_loops = nullptr;

}  // namespace clsort
