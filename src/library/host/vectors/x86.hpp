// What the files for AVX2 and AVX-512 share. Each compiles only its own code for its instruction set: were a standard
// function compiled so, the linker could give that copy to every caller. So the standard headers come first, here.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include "host/vectors/marked_first.hpp"
#include "host/vectors/words.hpp"
#include "os/intrinsics.hpp"

#define CLSORT_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define CLSORT_BEGIN_TARGET(features) \
    CLSORT_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define CLSORT_END_TARGET CLSORT_PRAGMA(clang attribute pop)
#else
#define CLSORT_BEGIN_TARGET(features) CLSORT_PRAGMA(GCC push_options) CLSORT_PRAGMA(GCC target(features))
#define CLSORT_END_TARGET CLSORT_PRAGMA(GCC pop_options)
#endif
