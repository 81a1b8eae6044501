#include "native/conversion.hpp"

#include <utility>

#include "base/host_array.hpp"
#include "host/vectors/vectorised.hpp"
#include "os/intrinsics.hpp"

namespace clsort::python {
namespace {

template <class Stored, class Change>
void change_elements(std::byte* elements, std::uint64_t count, Change change) {
    vectorised([=] {
        for (std::uint64_t i = 0; i < count; ++i) {
            store_element(elements, sizeof(Stored), i, change(Elements<Stored>{elements}[i]));
        }
    });
}

void swap_elements(std::byte* elements, std::size_t bytes, std::uint64_t count) {
    if (bytes == 2) {
        vectorised([=] {
            for (std::uint64_t i = 0; i < count; ++i) {
                std::swap(elements[2 * i], elements[2 * i + 1]);
            }
        });
    } else if (bytes == 4) {
        change_elements<std::uint32_t>(elements, count, [](std::uint32_t key) {
            return key << 24 | (key & 0xFF00) << 8 | (key >> 8 & 0xFF00) | key >> 24;
        });
    } else {
        change_elements<std::uint64_t>(elements, count, [](std::uint64_t key) { return os::swap_bytes(key); });
    }
}

}  // namespace

void Conversion::apply(std::byte* keys, std::size_t bytes, std::uint64_t count) const {
    if (swaps) {
        swap_elements(keys, bytes, count);
    }
    if (shifts) {
        change_elements<std::uint64_t>(keys, count, [](std::uint64_t key) { return key - 1; });
    }
    if (clears_truths) {
        change_elements<std::uint8_t>(keys, count, [](std::uint8_t key) { return key != 0; });
    }
}

void Conversion::undo(std::byte* keys, std::size_t bytes, std::uint64_t count) const {
    if (shifts) {
        change_elements<std::uint64_t>(keys, count, [](std::uint64_t key) { return key + 1; });
    }
    if (swaps) {
        swap_elements(keys, bytes, count);
    }
}

}  // namespace clsort::python
