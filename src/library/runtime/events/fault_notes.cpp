#include "runtime/events/fault_notes.hpp"

namespace clsort {

FaultNotes::~FaultNotes() {
    for (const Page& page : pages_) {
        clEnqueueUnmapMemObject(mapping_queue_(), page.buffer(), page.mapped, 0, nullptr, nullptr);
    }
    if (!pages_.empty()) {
        clFinish(mapping_queue_());
    }
}

void FaultNotes::add_page() {
    constexpr std::size_t notes = 512;
    if (mapping_queue_() == nullptr) {
        mapping_queue_ = {context_, device_};
    }
    // Neither list then needs memory to take a note or a page.
    free_.reserve((pages_.size() + 1) * notes);
    pages_.reserve(pages_.size() + 1);
    const cl::Buffer buffer{context_, CL_MEM_ALLOC_HOST_PTR, notes * sizeof(FaultNote)};
    void* const mapped =
        mapping_queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, notes * sizeof(FaultNote));
    pages_.push_back({buffer, mapped});
    for (std::size_t i = 0; i < notes; ++i) {
        free_.push_back(static_cast<FaultNote*>(mapped) + i);
    }
}

std::shared_ptr<FaultNote> FaultNotes::take() {
    std::unique_lock lock{mutex_};
    if (free_.empty()) {
        add_page();
    }
    FaultNote* const note = free_.back();
    free_.pop_back();
    lock.unlock();
    *note = {};
    return {note, [self = shared_from_this()](FaultNote* used) {
                const std::lock_guard returning{self->mutex_};
                self->free_.push_back(used);
            }};
}

}  // namespace clsort
