#include "runtime/events/fault_notes.hpp"

#include <algorithm>

namespace clsort {
namespace {

constexpr std::size_t page_notes = 512;
constexpr cl_bitfield location_host_nv = 1;

}  // namespace

FaultNotes::FaultNotes(const cl::CommandQueue& queue, const DeviceFacts& facts)
    : context_{queue.getInfo<CL_QUEUE_CONTEXT>()}, device_{queue.getInfo<CL_QUEUE_DEVICE>()} {
    if (facts.nvidia_major == 9) {
        cl_platform_id platform = nullptr;
        device_.getInfo(CL_DEVICE_PLATFORM, &platform);
        create_on_host_ =
            reinterpret_cast<CreateBuffer>(clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV"));
    }
}

FaultNotes::~FaultNotes() {
    for (const Page& page : pages_) {
        clEnqueueUnmapMemObject(mapping_queue_(), page.buffer(), page.mapped, 0, nullptr, nullptr);
    }
    if (!pages_.empty()) {
        clFinish(mapping_queue_());
    }
}

void FaultNotes::add_page() {
    constexpr std::size_t bytes = page_notes * device::FAULT_WORDS * sizeof(cl_uint);
    if (mapping_queue_() == nullptr) {
        mapping_queue_ = {context_, device_};
    }
    // Neither list then needs memory to take a note or a page.
    free_.reserve((pages_.size() + 1) * page_notes);
    pages_.reserve(pages_.size() + 1);
    std::vector<FaultNote> notes(page_notes);
    const cl::Buffer for_kernels{create_on_host_ != nullptr ? create_on_host_(context_(), CL_MEM_READ_WRITE,
                                                                              location_host_nv, bytes, nullptr, nullptr)
                                                            : nullptr};
    const cl::Buffer buffer =
        for_kernels() != nullptr ? for_kernels : cl::Buffer{context_, CL_MEM_ALLOC_HOST_PTR, bytes};
    auto* const mapped =
        static_cast<cl_uint*>(mapping_queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    std::size_t at = 0;
    for (FaultNote& note : pages_.emplace_back(Page{buffer, mapped, std::move(notes)}).notes) {
        note = {{mapped + at, device::FAULT_WORDS}, {for_kernels(), at}};
        at += note.words.size();
        free_.push_back(&note);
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
    std::ranges::fill(note->words, 0);
    return {note, [self = shared_from_this()](FaultNote* used) {
                const std::lock_guard returning{self->mutex_};
                self->free_.push_back(used);
            }};
}

}  // namespace clsort
