#include "host/kept_scratch.hpp"

#include <atomic>

namespace clsort {
namespace {

constexpr std::uint64_t most_kept_bytes = 256 << 20;

/// Exchanged without a lock, which a fork could leave held.
std::atomic<HostArray*> kept_block = nullptr;

}  // namespace

KeptScratch::KeptScratch(std::uint64_t bytes) : block_{kept_block.exchange(nullptr)} {
    if (!block_ || block_->bytes() < bytes) {
        block_.reset();
        block_ = std::make_unique<HostArray>(bytes, 1);
    }
}

KeptScratch::~KeptScratch() {
    if (block_->bytes() <= most_kept_bytes) {
        block_.reset(kept_block.exchange(block_.release()));
    }
}

void KeptScratch::release() {
    delete kept_block.exchange(nullptr);
}

}  // namespace clsort
