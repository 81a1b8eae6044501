#pragma once

#include <cstdint>
#include <vector>

#include "base/error.hpp"
#include "devices/measure/trial.hpp"

namespace clsort {

class Engine;

// Each adds the peers that suit the engine's device. CMake compiles those whose library it finds.
void add_cub(std::vector<Contender>& peers, Engine& engine);
void add_cub_selection(std::vector<Contender>& peers, const std::string& family);
void add_host_jobs(std::vector<Contender>& peers);
void add_boost_compute(std::vector<Contender>& peers, Engine& engine);
void add_host_sorts(std::vector<Contender>& peers);

/// Most peers are timed ascending, and on the 32 and 64-bit key types. Calls visit(T{}) for the request's type.
template <class Visit>
auto with_peer_type(const Request& request, Visit visit) {
    if (request.descending || request.type.bytes < 4) {
        throw Refusal{Fault::usage, "peers are built for ascending sorts of 32 and 64-bit keys"};
    }
    const bool wide = request.type.bytes == 8;
    switch (request.type.kind) {
        case KeyKind::floating: return wide ? visit(double{}) : visit(float{});
        case KeyKind::signed_integer: return wide ? visit(std::int64_t{}) : visit(std::int32_t{});
        default: return wide ? visit(std::uint64_t{}) : visit(std::uint32_t{});
    }
}

inline void require(bool condition, const char* reason) {
    if (!condition) {
        throw Refusal{Fault::usage, "{}", reason};
    }
}

inline void require_whole_sort(const Request& request) {
    require(!request.is_segmented() && request.is_sort() && request.is_plain(),
            "it is timed on plain sorts of one range");
}

}  // namespace clsort
