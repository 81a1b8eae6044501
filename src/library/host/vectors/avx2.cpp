// The word sorts for AVX2.
#include "host/vectors/words.hpp"

#ifdef CLSORT_X86_VECTORS
#include "host/vectors/x86.hpp"

CLSORT_BEGIN_TARGET(CLSORT_AVX2)
#include "host/vectors/loops.hpp"
#include "host/vectors/vector_lanes.hpp"

namespace clsort {
namespace {

/// A 64-bit word is moved as two lanes of 32.
template <class Word>
struct Avx2 : VectorLanes<Word, 32> {
    using typename VectorLanes<Word, 32>::Vector;
    using VectorLanes<Word, 32>::width;

    /// Words of 64 bits can be compared only with their signs.
    static constexpr Word bias = width == 4 ? Coding<Word>::sign : 0;

    [[gnu::always_inline]] static void order(Vector& a, Vector& b) {
        if constexpr (width == 4) {
            const auto falls = reinterpret_cast<Vector>(
                _mm256_cmpgt_epi64(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
            const Vector change = (a ^ b) & falls;
            a ^= change;
            b ^= change;
        } else {
            VectorLanes<Word, 32>::order(a, b);
        }
    }

    [[gnu::always_inline]] static __m256i first(std::size_t count) {
        return _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(count * 8 / width)),
                                  _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    }

    [[gnu::always_inline]] static Vector load(const Word* words, std::size_t count) {
        return reinterpret_cast<Vector>(_mm256_maskload_epi32(reinterpret_cast<const int*>(words), first(count)) |
                                        ~first(count));
    }

    /// A masked store is slow on AMD's processors.
    [[gnu::always_inline]] static void store(Vector vector, Word* words, std::size_t count) {
        if (count == width) {
            std::memcpy(words, &vector, sizeof vector);
        } else if (count > 0) {
            _mm256_maskstore_epi32(reinterpret_cast<int*>(words), first(count), reinterpret_cast<__m256i>(vector));
        }
    }

    [[gnu::always_inline]] static unsigned below(Vector a, Vector b) {
        return width == 4 ? _mm256_movemask_pd(reinterpret_cast<__m256d>(a < b))
                          : _mm256_movemask_ps(reinterpret_cast<__m256>(a < b));
    }

    [[gnu::always_inline]] static std::size_t part(Vector& vector, Word pivot) {
        const unsigned marked = _mm256_movemask_ps(reinterpret_cast<__m256>(vector < pivot));
        const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<long long>(marked_first<8>[marked])));
        vector = reinterpret_cast<Vector>(_mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(vector), lanes));
        return __builtin_popcount(marked) * width / 8;
    }
};

}  // namespace

constinit const WordSorts avx2_sorts{"avx2", 32, Loops<Avx2<std::uint32_t>>::table(),
                                     Loops<Avx2<std::uint64_t>>::table()};

}  // namespace clsort
CLSORT_END_TARGET
#endif
