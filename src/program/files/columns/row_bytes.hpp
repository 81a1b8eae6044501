#pragma once

#include <cstring>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/host_array.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// Bytes for each of a table's rows, by which they are ordered. Rows that have none take no memory.
class RowBytes {
public:
    RowBytes() = default;
    explicit RowBytes(std::uint64_t rows) : views_{2 * rows, 8}, store_{std::make_unique<Store>()} {}

    [[nodiscard]] const std::string_view& operator[](std::uint64_t row) const {
        return reinterpret_cast<const std::string_view*>(views_.data())[row];
    }

    /// Sets rows from one thread.
    class Writer {
    public:
        explicit Writer(RowBytes& texts) : texts_{texts} {}

        /// The bytes must outlive the texts.
        void refer(std::uint64_t row, std::string_view bytes) { texts_.views_.as<std::string_view>()[row] = bytes; }

        void copy(std::uint64_t row, std::string_view bytes) {
            if (block_ == nullptr || block_->size() + bytes.size() > block_->capacity()) {
                const std::lock_guard lock{texts_.store_->mutex};
                block_ = &texts_.store_->blocks.emplace_back();
                block_->reserve(std::max<std::size_t>(bytes.size(), 1 << 14));
            }
            block_->append(bytes);
            refer(row, std::string_view{*block_}.substr(block_->size() - bytes.size()));
        }

    private:
        RowBytes& texts_;
        std::string* block_ = nullptr;
    };

private:
    struct Store {
        std::mutex mutex;
        std::deque<std::string> blocks;
    };

    static_assert(sizeof(std::string_view) <= 16);

    HostArray views_;
    std::unique_ptr<Store> store_;
};

/// The bytes that a text's first key holds.
inline constexpr unsigned first_key_bytes = 7;

/// A key for the start of a text: `bytes` of it, up to 7, and four bits for its length, as far as one byte more.
inline std::uint64_t text_key(std::string_view text, unsigned bytes) {
    std::uint64_t word = 0;
    if (text.size() >= sizeof word) {
        std::memcpy(&word, text.data(), sizeof word);
        word = os::swap_bytes(word);
    } else {
        for (std::size_t at = 0; at < text.size(); ++at) {
            word |= std::uint64_t{static_cast<unsigned char>(text[at])} << (56 - 8 * at);
        }
    }
    return word >> (64 - 8 * bytes) << 4 | std::min<std::size_t>(text.size(), bytes + 1);
}

/// Whether the text of such a key has more bytes.
inline bool goes_on(std::uint64_t key, unsigned bytes) {
    return (key & 15) > bytes;
}

}  // namespace clsort
