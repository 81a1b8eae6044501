#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace clsort {

static_assert(std::endian::native == std::endian::little, "clsort handles keys as little-endian bit patterns");

/// An uninitialised array of 1, 2, 4 or 8-byte elements, aligned so that a device can use it in place.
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

    template <class T>
    [[nodiscard]] T* as() {
        return reinterpret_cast<T*>(data());
    }

    /// An element, zero-extended.
    [[nodiscard]] std::uint64_t operator[](std::uint64_t index) const {
        switch (element_bytes_) {
            case 1: return load<std::uint8_t>(index);
            case 2: return load<std::uint16_t>(index);
            case 4: return load<std::uint32_t>(index);
            default: return load<std::uint64_t>(index);
        }
    }

    /// Stores the low bits of `element`.
    void set(std::uint64_t index, std::uint64_t element) {
        switch (element_bytes_) {
            case 1: return store<std::uint8_t>(index, element);
            case 2: return store<std::uint16_t>(index, element);
            case 4: return store<std::uint32_t>(index, element);
            default: return store<std::uint64_t>(index, element);
        }
    }

private:
    struct Free {
        void operator()(std::byte* memory) const { std::free(memory); }
    };

    template <class T>
    [[nodiscard]] T load(std::uint64_t index) const {
        T element;
        std::memcpy(&element, data() + index * sizeof(T), sizeof(T));
        return element;
    }

    template <class T>
    void store(std::uint64_t index, std::uint64_t element) {
        std::memcpy(data() + index * sizeof(T), &element, sizeof(T));
    }

    std::unique_ptr<std::byte, Free> memory_;
    std::uint64_t size_ = 0;
    unsigned element_bytes_ = 1;
};

/// Copies on all cores.
void copy_bytes(void* to, const void* from, std::uint64_t bytes);

/// The machine's physical memory, in bytes.
std::uint64_t host_memory();

}  // namespace clsort
