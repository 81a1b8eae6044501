// Compiles for the host those of the package's kernels that serve NumPy arrays too. _native.py calls them.
#include <algorithm>
#include <bit>
#include <cstdint>

#ifdef _WIN32
#define kernel extern "C" __declspec(dllexport)
#else
#define kernel extern "C" [[gnu::visibility("default")]]
#endif
#define global
#define FOR_MY(index) for (Long index = 0; (index) < size; ++(index))

namespace clsort::native {

using Long = std::int64_t;
using ulong = std::uint64_t;
using uint = std::uint32_t;
using ushort = std::uint16_t;
using uchar = std::uint8_t;
// NOLINTBEGIN(misc-unused-using-decls): the linter does not see the kernels' calls.
using std::max;
using std::min;
// NOLINTEND(misc-unused-using-decls)

template <class Word>
int clz(Word word) {
    return std::countl_zero(word);
}

constexpr int DIGITS = 128;

kernel int most_digits() {
    return DIGITS;
}

#include "Interpolate.cl"
#include "Search.cl"

}  // namespace clsort::native
