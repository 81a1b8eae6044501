#pragma once

#include <memory>

#include "base/text.hpp"
#include "os/system.hpp"

namespace clsort {

/// Page-aligned memory that grows without being copied.
class Bytes {
public:
    /// Keeps the contents. What is added is not initialised, and takes no memory until it is written.
    void resize(std::uint64_t size) {
        constexpr std::uint64_t growth_step = 4 << 20;
        if (const std::uint64_t old = memory_.get_deleter().capacity; size > old) {
            const std::uint64_t capacity = (std::max(size, old + old / 4) / growth_step + 1) * growth_step;
            char* memory = os::resize_pages(data(), old, capacity);
            if (memory == nullptr) {
                throw Failure{Fault::failure, "out of host memory: could not allocate {}", format_bytes(capacity)};
            }
            static_cast<void>(memory_.release());  // NOLINT(bugprone-unused-return-value)
            memory_ = {memory, Unmap{capacity}};
        }
        size_ = size;
    }

    void append(std::string_view bytes) {
        resize(size_ + bytes.size());
        bytes.copy(data() + size_ - bytes.size(), bytes.size());
    }

    [[nodiscard]] char* data() const { return memory_.get(); }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::string_view view() const { return {data(), size_}; }

private:
    struct Unmap {
        std::uint64_t capacity;
        void operator()(char* memory) const { os::free_pages(memory, capacity); }
    };

    std::unique_ptr<char, Unmap> memory_{nullptr, Unmap{0}};
    std::uint64_t size_ = 0;
};

}  // namespace clsort
