#pragma once

#include <cstdint>

#include "data/host_array.hpp"
#include "data/key_type.hpp"

namespace clsort {

/// What a sort produces besides sorted keys, or instead of them.
enum class Payload {
    none,     ///< Keys alone.
    values,   ///< Each key carries a value, and equal keys keep their order.
    indices,  ///< Argsort: the keys stay as they are, and the values receive the stable order.
};

/// A sort, apart from where its data lies.
struct Request {
    KeyType type = i32;
    std::uint64_t count = 0;
    bool descending = false;
    Payload payload = Payload::none;
    unsigned value_bytes = 0;  ///< 4 or 8 with a payload, 0 without.

    [[nodiscard]] KeyOrder order() const { return {type, descending}; }
    [[nodiscard]] std::uint64_t bytes() const { return count * (type.bytes + value_bytes); }
};

/// Keys and their values in host memory. Without a payload `values` is empty.
struct HostData {
    HostArray keys;
    HostArray values;

    [[nodiscard]] static HostData allocate(const Request& request) {
        return {HostArray{request.count, request.type.bytes},
                request.value_bytes > 0 ? HostArray{request.count, request.value_bytes} : HostArray{}};
    }

    [[nodiscard]] HostData clone() const { return {keys.clone(), values.clone()}; }
};

}  // namespace clsort
