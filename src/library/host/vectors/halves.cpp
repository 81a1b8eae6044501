// The sorts of 16-bit words, for processors that can compress such lanes.
#include "host/vectors/words.hpp"

#ifdef CLSORT_X86_VECTORS
#include "host/vectors/x86.hpp"

CLSORT_BEGIN_TARGET(CLSORT_AVX512 ",avx512vbmi2")
#include "host/vectors/quicksort.hpp"
#include "host/vectors/vector_lanes.hpp"

namespace clsort {
namespace {

struct HalfLanes : VectorLanes<std::uint16_t, 64> {
    static __mmask32 first(std::size_t count) { return _bzhi_u32(~0U, static_cast<unsigned>(count)); }

    [[gnu::always_inline]] static Vector load(const Word* words, std::size_t count) {
        return reinterpret_cast<Vector>(_mm512_mask_loadu_epi16(_mm512_set1_epi32(-1), first(count), words));
    }

    [[gnu::always_inline]] static void store(Vector vector, Word* words, std::size_t count) {
        _mm512_mask_storeu_epi16(words, first(count), reinterpret_cast<__m512i>(vector));
    }

    template <std::size_t... lane>
    [[gnu::always_inline]] static __m512i reversed(__m512i words, std::index_sequence<lane...> /*lanes*/) {
        const auto vector = reinterpret_cast<Vector>(words);
        return reinterpret_cast<__m512i>(shuffle<(width - 1 - lane)...>(vector, vector));
    }

    [[gnu::always_inline]] static std::size_t part(Vector& vector, Word pivot) {
        const auto words = reinterpret_cast<__m512i>(vector);
        const __mmask32 marked = _mm512_cmplt_epu16_mask(words, reinterpret_cast<__m512i>(Vector{} + pivot));
        const __m512i behind =
            reversed(_mm512_mask_compress_epi16(words, _knot_mask32(marked), words), std::make_index_sequence<width>{});
        vector = reinterpret_cast<Vector>(_mm512_mask_compress_epi16(behind, marked, words));
        return __builtin_popcount(marked);
    }
};

}  // namespace

constinit const HalfLoops avx512_halves{Quicksort<HalfLanes>::sort, Quicksort<HalfLanes>::select};

}  // namespace clsort
CLSORT_END_TARGET
#endif
