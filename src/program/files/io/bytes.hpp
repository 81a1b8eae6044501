#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace clsort {

/// Page-aligned memory that grows without being copied.
class Bytes {
public:
    /// Keeps the contents. What is added is not initialised, and takes no memory until it is written.
    void resize(std::uint64_t size);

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
        void operator()(char* memory) const;
    };

    std::unique_ptr<char, Unmap> memory_{nullptr, Unmap{0}};
    std::uint64_t size_ = 0;
};

}  // namespace clsort
