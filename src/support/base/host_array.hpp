#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "os/system.hpp"

namespace clsort {

static_assert(std::endian::native == std::endian::little, "clsort handles keys as little-endian bit patterns");

constexpr bool is_machine_word(unsigned bytes) {
    return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
}

/// Calls visit(T{}) for the unsigned type of 1, 2, 4 or 8 bytes.
template <class Visit>
[[gnu::always_inline]] inline auto with_unsigned(unsigned bytes, Visit visit) {
    switch (bytes) {
        case 1: return visit(std::uint8_t{});
        case 2: return visit(std::uint16_t{});
        case 4: return visit(std::uint32_t{});
        default: return visit(std::uint64_t{});
    }
}

/// An element of an array, zero-extended.
[[gnu::always_inline]] inline std::uint64_t load_element(const std::byte* array, unsigned bytes, std::uint64_t index) {
    return with_unsigned(bytes, [=](auto element) -> std::uint64_t {
        std::memcpy(&element, array + index * sizeof element, sizeof element);
        return element;
    });
}

/// Stores the low bits of `bits`.
[[gnu::always_inline]] inline void store_element(std::byte* array, unsigned bytes, std::uint64_t index,
                                                 std::uint64_t bits) {
    with_unsigned(bytes, [=](auto element) { std::memcpy(array + index * sizeof element, &bits, sizeof element); });
}

/// An uninitialised array, aligned so that a device can use it in place. Only elements that are words can be indexed.
class HostArray {
public:
    HostArray() = default;
    HostArray(std::uint64_t size, unsigned element_bytes);

    [[nodiscard]] HostArray clone() const;

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] unsigned element_bytes() const { return element_bytes_; }
    [[nodiscard]] std::uint64_t bytes() const { return size_ * element_bytes_; }
    [[nodiscard]] std::byte* data() { return memory_.get(); }
    [[nodiscard]] const std::byte* data() const { return memory_.get(); }

    /// Has at least so many bytes afterwards, which may hold anything.
    void make_room(std::uint64_t size, unsigned element_bytes) {
        if (bytes() < size * element_bytes) {
            *this = {};
            *this = {size, element_bytes};
        }
    }

    /// Forgets any elements after the first `size`.
    void shorten(std::uint64_t size) { size_ = size < size_ ? size : size_; }

    template <class T>
    [[nodiscard]] T* as() {
        return reinterpret_cast<T*>(data());
    }

    [[nodiscard]] std::span<std::byte> span() { return {data(), bytes()}; }
    [[nodiscard]] std::span<const std::byte> span() const { return {data(), bytes()}; }

    [[nodiscard]] std::uint64_t operator[](std::uint64_t index) const {
        return load_element(data(), element_bytes_, index);
    }
    void set(std::uint64_t index, std::uint64_t element) { store_element(data(), element_bytes_, index, element); }

private:
    struct Free {
        void operator()(std::byte* memory) const { os::free_aligned(memory); }
    };

    std::unique_ptr<std::byte, Free> memory_;
    std::uint64_t size_ = 0;
    unsigned element_bytes_ = 1;
};

/// The narrowest index that can number this many elements.
constexpr unsigned index_bytes(std::uint64_t count) {
    return count > std::uint64_t{1} << 32 ? 8 : 4;
}

/// Copies on all cores.
void copy_bytes(void* to, const void* from, std::uint64_t bytes);

/// Refuses a job that would need more memory than the machine has, or than another limit.
void check_host_memory(std::uint64_t needed, std::string_view what, std::uint64_t limit = os::host_memory());

/// An array at any address.
template <class T>
struct Elements {
    const std::byte* bytes;

    T operator[](std::uint64_t index) const {
        T element;
        std::memcpy(&element, bytes + index * sizeof element, sizeof element);
        return element;
    }
};

}  // namespace clsort
