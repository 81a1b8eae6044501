#include "runtime/fences.hpp"

#include <utility>

#include "runtime/guards.hpp"

namespace clsort {
namespace {

const std::vector<std::int32_t>& fence_words() {
    static const std::vector<std::int32_t> words = [] {
        std::vector<std::int32_t> fresh(Fences::bytes / sizeof(std::int32_t));
        fill_guards(fresh);
        return fresh;
    }();
    return words;
}

}  // namespace

void Fences::add(const cl::Buffer& buffer, std::uint64_t end) {
    inspect(false);
    paint(fences_.emplace_back(Fence{buffer, end}));
}

std::optional<std::string> Fences::take_fault() {
    if (!fences_.empty()) {
        queue_.finish();
    }
    inspect(true);
    return std::exchange(changed_, false) ? std::optional{"a kernel wrote past the end of an array"} : std::nullopt;
}

void Fences::paint(const Fence& fence) {
    queue_.enqueueWriteBuffer(fence.buffer, CL_TRUE, fence.end, bytes, fence_words().data());
}

void Fences::inspect(bool all) {
    std::erase_if(fences_, [&](const Fence& fence) {
        const bool released = fence.buffer.getInfo<CL_MEM_REFERENCE_COUNT>() == 1;
        if (all || released) {
            std::vector<std::int32_t> found(fence_words().size());
            queue_.enqueueReadBuffer(fence.buffer, CL_TRUE, fence.end, bytes, found.data());
            if (found != fence_words()) {
                changed_ = true;
                paint(fence);
            }
        }
        return released;
    });
}

}  // namespace clsort
