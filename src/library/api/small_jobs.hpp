#pragma once

#include <clsort/clsort.h>

#include <cstddef>

#include "host/keys.hpp"
#include "host/stripes.hpp"
#include "model/request.hpp"

namespace clsort {

/// Does the commonest small job, a plain sort. For a few keys, reading the request in full would take longer.
/// Returns false for any other request, right or wrong.
inline bool sort_at_once(const clsort_request* request) {
    if (request == nullptr || request->size != sizeof *request) {
        return false;
    }
    std::uint64_t others = request->operation | request->descending >> 1 | request->keys.offset;
    for (std::size_t at = offsetof(clsort_request, values); at < sizeof *request; at += sizeof others) {
        others |= load_element(reinterpret_cast<const std::byte*>(request) + at, sizeof others, 0);
    }
    return others == 0 && request->count < 2 * sort_grain && request->key_type - 1 < key_types.size() &&
           request->keys.host != nullptr &&
           sort_word_keys(key_types[request->key_type - 1], request->descending != 0,
                          static_cast<std::byte*>(request->keys.host), request->count);
}

}  // namespace clsort
