#pragma once

#include <cstddef>
#include <cstdint>

namespace clsort::python {

/// What makes NumPy's elements into keys. The library takes them in native byte order, with truths of 0 or 1, and with
/// rising times one less, since NaT is the least integer and must come last.
struct Conversion {
    bool swaps = false, shifts = false, clears_truths = false;

    [[nodiscard]] bool changes_keys() const { return swaps || shifts || clears_truths; }
    void apply(std::byte* keys, std::size_t bytes, std::uint64_t count) const;
    /// Truths stay 0 or 1.
    void undo(std::byte* keys, std::size_t bytes, std::uint64_t count) const;
};

}  // namespace clsort::python
