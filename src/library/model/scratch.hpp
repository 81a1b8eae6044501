#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/device_facts.hpp"

namespace clsort {

/// A stretch of scratch that an operation needs.
struct Need {
    enum class Kind {
        table,
        array,   ///< Of keys or values, whose places come from tables.
        buffer,  ///< An array for kernels that take no offset.
    };

    std::uint64_t bytes;
    Kind kind;
};

/// Needs that are in use at the same time, from the outermost operation's in.
using Needs = std::vector<Need>;

/// How regions share buffers.
struct Packing {
    std::uint64_t buffer_bytes = ~std::uint64_t{0};
    bool apart = false;   ///< Each gets its own, so that a simulator sees a kernel leave it.
    unsigned spread = 1;  ///< Arrays get this many times their size.

    static Packing of(const DeviceTraits& facts) { return {facts.max_buffer_bytes, facts.simulated}; }
};

/// Hands out regions, each in the first buffer that has room. A copy goes on from where this one stands.
class Packer {
public:
    struct Place {
        std::size_t buffer;
        std::uint64_t offset;
    };

    Packer(const Packing& packing, std::span<const std::uint64_t> capacities);

    std::optional<Place> place(const Need& need);

    [[nodiscard]] std::uint64_t used(std::size_t buffer) const { return buffers_[buffer].used; }

private:
    struct Bytes {
        std::uint64_t capacity;
        std::uint64_t used;
    };

    Packing packing_;
    std::vector<Bytes> buffers_;
};

/// The device memory that an operation needs besides the caller's arrays: regions of its own, and after them those of
/// the operations that it calls. Those run one at a time, so they share their memory.
class Scratch {
public:
    /// Stands for one of an operation's own regions. The default one is empty.
    struct Region {
        std::optional<std::size_t> index;
    };

    Region take(std::uint64_t bytes, Need::Kind kind = Need::Kind::array);

    /// Adds an operation that this one calls.
    void nest(const Scratch& inner);

    [[nodiscard]] const Needs& own() const { return own_; }
    [[nodiscard]] std::uint64_t largest_region() const;

    /// The sizes of buffers that hold it, and their sum.
    [[nodiscard]] std::vector<std::uint64_t> buffers(const Packing& packing) const;
    [[nodiscard]] std::uint64_t total(const Packing& packing = {}) const;

    /// No less than total(), whatever the size of a buffer, and much quicker to find.
    [[nodiscard]] std::uint64_t bound() const;

    [[nodiscard]] bool fits(const Packing& packing, const std::vector<std::uint64_t>& capacities) const;

    /// With each region 3% and a little larger, as far as a buffer allows.
    [[nodiscard]] Scratch with_headroom(const Packing& packing) const;

private:
    /// Each set of needs that are in use together.
    [[nodiscard]] std::vector<Needs> moments() const;

    Needs own_;
    std::vector<Needs> inner_;
};

}  // namespace clsort
