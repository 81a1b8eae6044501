#include "model/scratch.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/arithmetic.hpp"

namespace clsort {
namespace {

/// Enough for any vector, and for whole cache lines.
constexpr std::uint64_t region_alignment = 256;

std::uint64_t sum_of(const Needs& needs) {
    return std::accumulate(needs.begin(), needs.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const Need& need) { return sum + need.bytes; });
}

bool all_fit(const Needs& needs, Packer packer) {
    return std::ranges::all_of(needs, [&](const Need& need) { return packer.place(need).has_value(); });
}

}  // namespace

Packer::Packer(const Packing& packing, std::span<const std::uint64_t> capacities)
    : packing_{packing}, buffers_(capacities.size()) {
    std::ranges::transform(capacities, buffers_.begin(), [](std::uint64_t bytes) { return Bytes{bytes, 0}; });
}

std::optional<Packer::Place> Packer::place(const Need& need) {
    const std::uint64_t bytes = need.bytes * (need.kind == Need::Kind::table ? 1 : packing_.spread);
    const bool alone = packing_.apart || need.kind == Need::Kind::buffer;
    for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
        auto& [capacity, used] = buffers_[buffer];
        const std::uint64_t offset = ceil_div(used, region_alignment) * region_alignment;
        if (offset + bytes <= capacity && (!alone || offset == 0)) {
            used = offset + bytes;
            capacity = alone ? 0 : capacity;
            return Place{buffer, offset};
        }
    }
    return std::nullopt;
}

Scratch::Region Scratch::take(std::uint64_t bytes, Need::Kind kind) {
    if (bytes == 0) {
        return {};
    }
    own_.reserve(4);
    own_.push_back({bytes, kind});
    return {own_.size() - 1};
}

void Scratch::nest(const Scratch& inner) {
    const std::vector<Needs> added = inner.moments();
    inner_.insert(inner_.end(), added.begin(), added.end());
}

std::vector<Needs> Scratch::moments() const {
    std::vector<Needs> all(std::max<std::size_t>(inner_.size(), 1), own_);
    for (std::size_t i = 0; i < inner_.size(); ++i) {
        all[i].insert(all[i].end(), inner_[i].begin(), inner_[i].end());
    }
    return all;
}

std::uint64_t Scratch::largest_region() const {
    std::uint64_t largest = 0;
    for (const Needs& needs : moments()) {
        for (const Need& need : needs) {
            largest = std::max(largest, need.bytes);
        }
    }
    return largest;
}

// The largest moment sets the sizes, and the others mostly fit those. One that does not gets the layout that it would
// have alone, which larger buffers never upset, so this ends.
std::vector<std::uint64_t> Scratch::buffers(const Packing& packing) const {
    std::vector<Needs> all = moments();
    std::ranges::stable_sort(all, std::greater{}, sum_of);
    const std::uint64_t limit = std::max(packing.buffer_bytes, largest_region() * packing.spread);
    std::vector<std::uint64_t> sizes;
    while (true) {
        const auto misfit = std::ranges::find_if(all, [&](const Needs& needs) {
            return !all_fit(needs, {packing, sizes});
        });
        if (misfit == all.end()) {
            return sizes;
        }
        Packer alone{packing, std::vector(misfit->size(), limit)};
        for (const Need& need : *misfit) {
            const std::size_t buffer = alone.place(need).value().buffer;
            sizes.resize(std::max(sizes.size(), buffer + 1));
            sizes[buffer] = std::max(sizes[buffer], alone.used(buffer));
        }
    }
}

std::uint64_t Scratch::total(const Packing& packing) const {
    const std::vector<std::uint64_t> sizes = buffers(packing);
    return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
}

std::uint64_t Scratch::bound() const {
    const auto aligned = [](const Needs& needs) { return sum_of(needs) + needs.size() * region_alignment; };
    return std::transform_reduce(inner_.begin(), inner_.end(), aligned(own_) * (inner_.size() + 1), std::plus{},
                                 aligned);
}

bool Scratch::fits(const Packing& packing, const std::vector<std::uint64_t>& capacities) const {
    Packer packer{packing, capacities};
    return std::ranges::all_of(own_, [&](const Need& need) { return packer.place(need).has_value(); }) &&
           std::ranges::all_of(inner_, [&](const Needs& needs) { return all_fit(needs, packer); });
}

Scratch Scratch::with_headroom(const Packing& packing) const {
    Scratch larger;
    larger.inner_ = moments();
    for (Needs& needs : larger.inner_) {
        for (Need& need : needs) {
            need.bytes = std::min(need.bytes + need.bytes / 32 + (64 << 10), packing.buffer_bytes);
        }
    }
    return larger;
}

}  // namespace clsort
