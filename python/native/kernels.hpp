// Those of the package's kernels that serve NumPy arrays too, compiled for the host.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "native/arrays.hpp"

namespace clsort::python::kernels {

using Long = std::int64_t;
using ulong = std::uint64_t;
using uint = std::uint32_t;
using ushort = std::uint16_t;
using uchar = std::uint8_t;
// NOLINTBEGIN(misc-unused-using-decls): the linter does not see the kernels' calls.
using std::max;
using std::min;
// NOLINTEND(misc-unused-using-decls)

#ifdef __SIZEOF_INT128__
__extension__ using Wide = __int128;
__extension__ using WideSize = unsigned __int128;
#endif

template <class Word>
int clz(Word word) {
    return std::countl_zero(word);
}

/// The most that a term of a fraction may have, of 32 bits each.
inline constexpr int DIGITS = 128;

namespace {  // NOLINT(misc-anonymous-namespace-in-header): their functions are not declared inline.
#define kernel [[maybe_unused]]
#define global
#define FOR_MY(index) for (Long index = 0; (index) < size; ++(index))
#include "Interpolate.cl"
#include "Search.cl"
#undef global
#undef kernel

}  // namespace

/// The code that format_of() reads.
inline Long format_code(const Dtype& dtype) {
    const Long is_signed = dtype.kind != 'b' && dtype.kind != 'u' ? 1 : 0;
    return (dtype.kind == 'b' ? 1 : 8 * static_cast<Long>(dtype.bytes)) |
           (dtype.keys != nullptr ? dtype.keys->mantissa_bits : 0) << 8 | is_signed << 16 |
           (dtype.is_time() ? 1 : 0) << 17;
}

}  // namespace clsort::python::kernels
