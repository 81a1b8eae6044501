#include "host/vectors/words.hpp"

#include <algorithm>
#include <array>

#include "os/system.hpp"

namespace clsort {
namespace {

#ifdef CLSORT_X86_VECTORS
constexpr std::array all_sorts{&avx512_sorts, &avx2_sorts, &scalar_sorts};

/// How many of them CLSORT_VECTORS rules out. A constructor that sorts before this one has run finds it 0.
const std::size_t unwanted = [] {  // NOLINT(cert-err58-cpp,bugprone-throwing-static-initialization)
    const auto* const widest = std::ranges::find(all_sorts, os::environment("CLSORT_VECTORS"), &WordSorts::name);
    return static_cast<std::size_t>(widest - all_sorts.begin()) % all_sorts.size();
}();
#endif

}  // namespace

const WordSorts& best_sorts() {
#ifdef CLSORT_X86_VECTORS
    // The C runtime has asked the processor before any constructor ran.
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("bmi2");
    const std::size_t missing = has_avx512 ? 0 : (__builtin_cpu_supports("avx2") ? 1 : 2);
    return *all_sorts[std::max(missing, unwanted)];
#else
    return scalar_sorts;
#endif
}

}  // namespace clsort
