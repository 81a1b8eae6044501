// The word sorts for AVX-512.
#include "host/vectors/words.hpp"

#ifdef CLSORT_X86_VECTORS
#include "host/vectors/x86.hpp"

CLSORT_BEGIN_TARGET(CLSORT_AVX512)
#include "host/vectors/loops.hpp"
#include "host/vectors/vector_lanes.hpp"

namespace clsort {
namespace {

template <class Word>
struct Avx512 : VectorLanes<Word, 64> {
    using typename VectorLanes<Word, 64>::Vector;
    using VectorLanes<Word, 64>::width;
    using Mask = std::conditional_t<width == 16, __mmask16, __mmask8>;

    static Mask first(std::size_t count) { return static_cast<Mask>(_bzhi_u32(~0U, static_cast<unsigned>(count))); }

    [[gnu::always_inline]] static Vector load(const Word* words, std::size_t count) {
        const __m512i ones = _mm512_set1_epi32(-1);
        if constexpr (width == 16) {
            return reinterpret_cast<Vector>(_mm512_mask_loadu_epi32(ones, first(count), words));
        } else {
            return reinterpret_cast<Vector>(_mm512_mask_loadu_epi64(ones, first(count), words));
        }
    }

    [[gnu::always_inline]] static void store(Vector vector, Word* words, std::size_t count) {
        if constexpr (width == 16) {
            _mm512_mask_storeu_epi32(words, first(count), reinterpret_cast<__m512i>(vector));
        } else {
            _mm512_mask_storeu_epi64(words, first(count), reinterpret_cast<__m512i>(vector));
        }
    }

    [[gnu::always_inline]] static Mask below(Vector a, Vector b) {
        if constexpr (width == 16) {
            return _mm512_cmplt_epu32_mask(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b));
        } else {
            return _mm512_cmplt_epu64_mask(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b));
        }
    }

    /// It compresses in registers: to memory that is slower, and on AMD's Zen 4 very slow.
    [[gnu::always_inline]] static std::size_t part(Vector& vector, Word pivot) {
        const auto words = reinterpret_cast<__m512i>(vector);
        const Mask marked = below(vector, Vector{} + pivot);
        if constexpr (width == 16) {
            const auto rest = reinterpret_cast<Vector>(_mm512_mask_compress_epi32(words, _knot_mask16(marked), words));
            const Vector behind =
                __builtin_shufflevector(rest, rest, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
            vector =
                reinterpret_cast<Vector>(_mm512_mask_compress_epi32(reinterpret_cast<__m512i>(behind), marked, words));
        } else {
            const __m128i lanes = _mm_cvtsi64_si128(static_cast<long long>(marked_first<8>[marked]));
            vector = reinterpret_cast<Vector>(
                _mm512_maskz_permutexvar_epi64(0xFF, _mm512_maskz_cvtepu8_epi64(0xFF, lanes), words));
        }
        return __builtin_popcount(marked);
    }
};

}  // namespace

constinit const WordSorts avx512_sorts{"avx512", 64, Loops<Avx512<std::uint32_t>>::table(),
                                       Loops<Avx512<std::uint64_t>>::table()};

}  // namespace clsort
CLSORT_END_TARGET
#endif
