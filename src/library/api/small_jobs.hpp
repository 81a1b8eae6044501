#pragma once

#include <clsort/clsort.h>

#include <cstddef>

#include "host/keys.hpp"
#include "model/request.hpp"

namespace clsort {

/// Does the commonest small job, a plain sort. For a few keys, reading a request in full would take longer.
/// Returns false for any other job, right or wrong.
inline bool sort_at_once(void* keys, std::uint64_t count, std::uint32_t key_type, std::uint32_t descending) {
    return count <= 4096 && key_type - 1 < key_types.size() && descending <= 1 && keys != nullptr &&
           sort_few_keys(key_types[key_type - 1], descending != 0, static_cast<std::byte*>(keys), count);
}

inline bool sort_at_once(const clsort_request* request) {
    if (request == nullptr || request->size != sizeof *request) {
        return false;
    }
    std::uint64_t others = request->operation | request->keys.offset;
    for (std::size_t at = offsetof(clsort_request, values); at < sizeof *request; at += sizeof others) {
        others |= load_element(reinterpret_cast<const std::byte*>(request) + at, sizeof others, 0);
    }
    return others == 0 && sort_at_once(request->keys.host, request->count, request->key_type, request->descending);
}

}  // namespace clsort
