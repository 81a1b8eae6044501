#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#define CLSORT_X86_FLOATS
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace clsort::os {

/// While it lives, this thread's floats round to the nearest, keep subnormals and trap on nothing, whatever mode its
/// program has chosen.
class StandardFloats {
public:
    StandardFloats(const StandardFloats&) = delete;
    StandardFloats& operator=(const StandardFloats&) = delete;

#ifdef CLSORT_X86_FLOATS
    // <cfenv> would also save the x87 unit, which takes longer than a short sort.
    StandardFloats() {
        _mm_setcsr(_MM_MASK_MASK | (before_ & _MM_EXCEPT_MASK));
    }
    ~StandardFloats() {
        _mm_setcsr(before_);
    }

private:
    unsigned before_ = _mm_getcsr();
#else
    StandardFloats() {
        std::fegetenv(&before_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~StandardFloats() {
        std::fesetenv(&before_);
    }

private:
    std::fenv_t before_{};
#endif
};

}  // namespace clsort::os
