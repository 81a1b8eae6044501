#pragma once

#include <memory>

#include "base/host_array.hpp"

namespace clsort {

/// Room for one job. The process keeps one such block of up to 256 MiB for the next job, because the system takes a
/// quarter of a sort's time to hand out fresh pages.
class KeptScratch {
public:
    explicit KeptScratch(std::uint64_t bytes);
    KeptScratch(const KeptScratch&) = delete;
    KeptScratch& operator=(const KeptScratch&) = delete;
    ~KeptScratch();

    template <class Element>
    [[nodiscard]] Element* as() {
        return block_->as<Element>();
    }

    /// Frees the block that is kept.
    static void release();

private:
    std::unique_ptr<HostArray> block_;
};

}  // namespace clsort
