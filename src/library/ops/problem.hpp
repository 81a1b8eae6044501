#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "base/algorithm.hpp"
#include "base/arithmetic.hpp"
#include "model/device_facts.hpp"
#include "model/request.hpp"
#include "model/scratch.hpp"
#include "ops/build_options.hpp"
#include "ops/tuning.hpp"

namespace clsort {

/// As a local size: the classic kernels are launched without one, so the driver chooses.
inline constexpr unsigned drivers_choice = 0;

/// Entries that are tuned alike, from 0 to 3: keys of up to 32 bits, 64-bit keys, and each of those with values.
inline std::size_t entry_class(const Request& request) {
    return (request.type.bytes == 8 ? 1 : 0) + (request.is_keys_alone() ? 0 : 2);
}

/// Everything that a plan depends on. Planning calls no OpenCL.
struct Problem {
    DeviceTraits facts;
    Request request;
    Tuning tuning;
    /// The work-group size of the classic kernels, and a limit on that of the others.
    std::optional<unsigned> local_size;
    std::string_view wanted = "auto";  ///< The name of an operation, or of a set of them.
    bool alone = false;                ///< It is for the kernels of a CPU, whose groups have one work-item.
    std::uint64_t stands_for = 0;      ///< In a trial, the count of the real sort.

    /// The count by which kernels are chosen and built.
    [[nodiscard]] std::uint64_t shaping_count() const { return stands_for > 0 ? stands_for : request.count; }

    /// An operation's own numbers, after its `usual` settings here, the device's, and then the caller's.
    template <class Own>
    [[nodiscard]] Own tuned(const SettingList& usual = {}) const {
        return {{{&usual, &tuning.tuned_rows[entry_class(request)], &tuning.changes}}};
    }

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

    /// The same for a work-group that may have a compute unit to itself.
    [[nodiscard]] std::uint64_t most_local_bytes() const {
        return tuning.family == Family::hopper && tuning.local_kib >= hopper_local_kib ? 227 << 10 : local_bytes();
    }

    /// Whether kernels that rank by waves tell the compiler their width.
    [[nodiscard]] bool requires_width() const {
        return tuning.family == Family::intel && facts.least_required_width > 0;
    }

    /// The width that those are first built for. Unless it is required or tuned, the built kernel may prove narrower.
    [[nodiscard]] unsigned wave_width() const;

    /// The size of a key in registers and local memory.
    [[nodiscard]] unsigned code_bytes() const { return request.type.bytes == 8 ? 8 : 4; }

    [[nodiscard]] bool uses_ptx(unsigned group, bool wide) const { return tuning.ptx != 0 && group >= 32 && !wide; }

    /// The build options that kernels/core/Keys.h reads.
    [[nodiscard]] BuildOptions key_options() const;

    /// Those, and the ones that kernels/block/Group.h reads. `registers` is a cap, or 0.
    [[nodiscard]] BuildOptions group_options(unsigned group, bool wide = false, unsigned registers = 0) const;

    /// The same for kernels/block/Share.h.
    [[nodiscard]] BuildOptions shared_options(unsigned group) const;

    /// Those for keys, and the ones that kernels/vector/Vectors.h reads.
    [[nodiscard]] BuildOptions vector_options() const;

    /// The 32-bit lanes of the CPU kernels' vectors.
    [[nodiscard]] unsigned vector_width() const;
};

Problem pose_problem(const DeviceFacts& facts, const Request& request, std::optional<unsigned> local_size = {},
                     std::string_view settings = {});

/// Room in scratch for keys and their values. Records are all in the first.
struct EntryRegions {
    Scratch::Region keys{};
    Scratch::Region values{};
};

EntryRegions take_entries(Scratch& scratch, const Request& request, std::uint64_t count);

}  // namespace clsort
