#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "base/arithmetic.hpp"
#include "model/algorithm.hpp"
#include "model/device_facts.hpp"
#include "model/request.hpp"
#include "ops/tuning.hpp"

namespace clsort {

/// As a local size: the classic kernels are launched without one, so the driver chooses.
inline constexpr unsigned drivers_choice = 0;

/// Everything that a plan depends on. Planning calls no OpenCL.
struct Problem {
    DeviceFacts facts;
    Request request;
    Tuning tuning;
    /// The work-group size of the classic kernels, and a limit on that of the others.
    std::optional<unsigned> local_size;
    std::string settings{};        ///< Those that changed the tuning.
    std::uint64_t stands_for = 0;  ///< In a rehearsal, the count of the real sort.

    /// The count by which kernels are chosen and built.
    [[nodiscard]] std::uint64_t shaping_count() const { return stands_for > 0 ? stands_for : request.count; }

    /// Another request on the same terms.
    [[nodiscard]] Problem with(const Request& other) const;

    [[nodiscard]] unsigned group_limit() const {
        return local_size > drivers_choice ? *local_size : std::min(facts.max_group, tuning.most_group);
    }

    /// One size for every launch: PoCL compiles a kernel again for each work-group size.
    [[nodiscard]] unsigned classic_group() const { return local_size.value_or(std::min(256U, facts.max_group)); }

    [[nodiscard]] std::uint64_t local_bytes() const {
        return tuning.local_kib > 0 ? tuning.local_kib * 1024ULL : facts.local_bytes;
    }

    /// The size of a key in registers and local memory.
    [[nodiscard]] unsigned rank_bytes() const { return request.type.bytes == 8 ? 8 : 4; }

    /// The build options that kernels/core/Keys.h reads.
    [[nodiscard]] std::string key_options() const;
};

Problem pose_problem(const DeviceFacts& facts, const Request& request, std::optional<unsigned> local_size = {},
                     const std::string& settings = {});

/// The sizes of a sort's own buffers, in bytes.
struct Scratch {
    std::uint64_t keys = 0;
    std::uint64_t values = 0;
    std::uint64_t second_keys = 0;  ///< An argsort may not use the caller's keys as working space.
    std::uint64_t tables = 0;
    /// For a sort that runs others, which use the buffers above: lists of segments, or top-k's candidates.
    std::uint64_t lists = 0;
    std::uint64_t list_values = 0;

    static constexpr std::array fields{&Scratch::keys,   &Scratch::values, &Scratch::second_keys,
                                       &Scratch::tables, &Scratch::lists,  &Scratch::list_values};

    [[nodiscard]] std::array<std::uint64_t, fields.size()> sizes() const;
    [[nodiscard]] std::uint64_t total() const;

    /// Grows until it serves for `other` too.
    void cover(const Scratch& other);
};

/// Whether there is nothing to do. A single key still needs its index written, and offsets their test.
bool is_trivial(const Request& request);

/// What `auto` stands for here. Any other algorithm stands for itself.
Algorithm resolve(Algorithm algorithm, const Problem& problem);

}  // namespace clsort
