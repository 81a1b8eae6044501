#pragma once

#include <cstdint>

#include "base/host_array.hpp"
#include "model/key_type.hpp"

namespace clsort {

/// What a job produces besides sorted keys, or instead of them. After the first, they go by the numbers of clsort.h.
enum class Payload {
    none,     ///< Keys alone.
    values,   ///< Each key carries a value, and equal keys keep their order.
    indices,  ///< Argsort: the keys stay as they are, and the values receive the stable order.
    top,  ///< The keys stay as they are. The first few of the order go to `top_keys`, and their indices to the values.
};

/// Ranges of keys that are sorted apart. With neither rows nor offsets all the keys are one range.
struct Segments {
    std::uint64_t row_length = 0;
    std::uint64_t ragged = 0;   ///< How many ranges the offsets describe. There is one offset more.
    unsigned offset_bytes = 0;  ///< 4 or 8 with offsets, 0 without.

    bool operator==(const Segments&) const = default;
};

/// One of something for each array that a sort can be given.
template <class T>
struct Operands {
    T keys{};
    T values{};
    T offsets{};
    T top_keys{};
};

/// Calls visit(a.keys, b.keys, ..), and so on for each array.
template <class Visit, class... Each>
void for_operands(Visit visit, Each&&... each) {
    visit(each.keys...);
    visit(each.values...);
    visit(each.offsets...);
    visit(each.top_keys...);
}

/// What a sort does with one array.
struct Use {
    const char* name = "";
    std::uint64_t size = 0;  ///< In elements.
    unsigned element_bytes = 0;
    bool read = false;
    bool written = false;

    [[nodiscard]] std::uint64_t bytes() const { return size * element_bytes; }
};

/// A sort, apart from where its data lies.
struct Request {
    KeyType type = i32;
    std::uint64_t count = 0;
    bool descending = false;
    Payload payload = Payload::none;
    unsigned value_bytes = 0;  ///< 4 or 8 with a payload, 0 without.
    Segments segments{};
    std::uint64_t top = 0;  ///< No more than the count.

    bool operator==(const Request&) const = default;

    [[nodiscard]] KeyOrder order() const { return {type, descending}; }
    [[nodiscard]] bool has_offsets() const { return segments.offset_bytes > 0; }
    [[nodiscard]] bool is_segmented() const {
        return has_offsets() || (segments.row_length > 0 && segments.row_length < count);
    }
    [[nodiscard]] std::uint64_t segment_count() const {
        return has_offsets() ? segments.ragged : (is_segmented() ? count / segments.row_length : 1);
    }

    /// The operation in clsort.h.
    [[nodiscard]] std::uint32_t job_number() const {
        return payload == Payload::none ? 0 : static_cast<std::uint32_t>(payload) - 1;
    }

    /// The same sort of no more keys than this has. Rows stay whole.
    [[nodiscard]] Request shortened(std::uint64_t most) const {
        Request shorter = *this;
        shorter.count = segments.row_length > 0 ? most / segments.row_length * segments.row_length : most;
        shorter.top = top < most ? top : most;
        return shorter;
    }
};

/// The narrowest index that can number this many keys.
constexpr unsigned index_bytes(std::uint64_t count) {
    return count > std::uint64_t{1} << 32 ? 8 : 4;
}

/// A sort's arrays in host memory that someone else owns. One that is not used may be null.
using HostPointers = Operands<std::byte*>;

/// A sort's arrays in host memory. One that is not used is empty.
struct HostData {
    HostArray keys;
    HostArray values{};
    HostArray offsets{};
    HostArray top_keys{};

    [[nodiscard]] HostData clone() const { return {keys.clone(), values.clone(), offsets.clone(), top_keys.clone()}; }
    [[nodiscard]] HostPointers pointers() { return {keys.data(), values.data(), offsets.data(), top_keys.data()}; }
};

/// Where a segment starts. That after the last starts at the count.
inline std::uint64_t segment_begin(const Request& request, const std::byte* offsets, std::uint64_t segment) {
    if (request.has_offsets()) {
        return load_element(offsets, request.segments.offset_bytes, segment);
    }
    return segment * (request.is_segmented() ? request.segments.row_length : request.count);
}

}  // namespace clsort
