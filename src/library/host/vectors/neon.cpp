// The word sorts for ARM's NEON, which every 64-bit processor has.
#include "host/vectors/words.hpp"

#ifdef CLSORT_ARM_VECTORS
#include <arm_neon.h>

#include "host/vectors/loops.hpp"
#include "host/vectors/marked_first.hpp"
#include "host/vectors/vector_lanes.hpp"

namespace clsort {
namespace {

template <class Word>
struct Neon : VectorLanes<Word, 16> {
    using typename VectorLanes<Word, 16>::Vector;
    using VectorLanes<Word, 16>::width;

    [[gnu::always_inline]] static Vector load(const Word* words, std::size_t count) {
        Vector vector;
        for (std::size_t lane = 0; lane < width; ++lane) {
            vector[lane] = lane < count ? words[lane] : ~Word{0};
        }
        return vector;
    }

    [[gnu::always_inline]] static void store(Vector vector, Word* words, std::size_t count) {
        for (std::size_t lane = 0; lane < width && lane < count; ++lane) {
            words[lane] = vector[lane];
        }
    }

    [[gnu::always_inline]] static unsigned below(Vector a, Vector b) {
        const uint32x4_t bits = width == 4 ? uint32x4_t{1, 2, 4, 8} : uint32x4_t{1, 0, 2, 0};
        return vaddvq_u32(reinterpret_cast<uint32x4_t>(a < b) & bits);
    }

    [[gnu::always_inline]] static std::size_t part(Vector& vector, Word pivot) {
        // For each mask, the bytes of its lanes and then those of the others.
        static constexpr auto bytes_marked_first = [] {
            std::array<std::array<std::uint8_t, 16>, 1 << width> table{};
            for (std::size_t at = 0; at < 16 * table.size(); ++at) {
                const std::size_t lane = marked_first<width>[at / 16] >> at % 16 / sizeof(Word) * 8 & 0xFF;
                table[at / 16][at % 16] = static_cast<std::uint8_t>(lane * sizeof(Word) + at % sizeof(Word));
            }
            return table;
        }();
        const unsigned marked = below(vector, Vector{} + pivot);
        vector = reinterpret_cast<Vector>(
            vqtbl1q_u8(reinterpret_cast<uint8x16_t>(vector), vld1q_u8(bytes_marked_first[marked].data())));
        return __builtin_popcount(marked);
    }
};

}  // namespace

constinit const WordSorts neon_sorts{"neon", 16, Loops<Neon<std::uint32_t>>::table(),
                                     Loops<Neon<std::uint64_t>>::table()};

}  // namespace clsort
#endif
