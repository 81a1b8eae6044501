#include "engine/host_transfer.hpp"

#include <mutex>

#include "base/parallel.hpp"
#include "ops/operation.hpp"

namespace clsort {
namespace {

void carry_piece(Memory& memory, const Piece& piece, const DeviceData& staging, const std::function<void()>& sort) {
    for_operands([&](const HostParts& parts, const DeviceArray& array) { memory.upload(parts, array.buffer); },
                 piece.from, staging);
    sort();
    const auto download = [&](const Use& use, const DeviceArray& array, std::byte* to) {
        if (use.written && to != nullptr) {
            memory.download(array.buffer, {to, use.bytes()});
        }
    };
    for_operands(download, operands_of(piece.request), staging, piece.to);
}

void sort_in_place(Engine& engine, const Request& request, const Method& method, const HostPointers& data) {
    Memory& memory = engine.memory();
    engine.queue().finish();
    DeviceData borrowed;
    const auto borrow = [&](const Use& use, std::byte* host, DeviceArray& array) {
        array.buffer = memory.borrow({host, host != nullptr ? use.bytes() : 0}, use.written);
    };
    for_operands(borrow, operands_of(request), data, borrowed);
    try {
        engine.enqueue(request, method, borrowed, {}, nullptr, Engine::Faults::ignored);
        for_operands([&](const DeviceArray& array) { memory.give_back(array.buffer); }, borrowed);
    } catch (...) {
        // The caller may free the arrays, so nothing may still be running on them.
        clFinish(engine.queue()());
        throw;
    }
}

}  // namespace

Piece piece_of(const Request& request, const HostPointers& from, const HostPointers& to) {
    Piece piece{request, {}, to};
    // What the job leaves unwritten must come back as it was.
    const bool leaves_keys_out =
        segment_begin(request, from.offsets, request.segment_count()) - segment_begin(request, from.offsets, 0) <
        request.count;
    const auto add = [&](const Use& use, const std::byte* array, HostParts& parts) {
        if (use.read || (array != nullptr && use.written && (use.sparse || leaves_keys_out))) {
            parts.emplace_back(array, use.bytes());
        }
    };
    for_operands(add, operands_of(request), from, piece.from);
    return piece;
}

std::vector<DeviceData> HostTransfer::stage(const Request& largest, const Method& method, std::uint64_t scratch,
                                            unsigned copies) {
    std::vector<std::uint64_t> sizes;
    for (unsigned copy = 0; copy < copies; ++copy) {
        for_operands([&](const Use& use) { sizes.push_back(use.bytes()); }, operands_of(largest));
    }
    const std::vector<cl::Buffer> buffers = engine_.staging(sizes, scratch, method);
    std::vector<DeviceData> stagings(copies);
    auto next = buffers.begin();
    for (DeviceData& staging : stagings) {
        for_operands([&](DeviceArray& array) { array.buffer = *next++; }, staging);
    }
    return stagings;
}

void HostTransfer::carry(const Request& request, const Method& method, const HostPointers& data,
                         std::uint64_t scratch) {
    // A kernel may not read elements at odd addresses, as a packed structure has them.
    bool aligned = true;
    const auto test = [&](const Use& use, const std::byte* array) {
        aligned = aligned && (use.size == 0 || reinterpret_cast<std::uintptr_t>(array) % use.unit() == 0);
    };
    for_operands(test, operands_of(request), data);
    if (engine_.memory().works_in_place() && aligned) {
        sort_in_place(engine_, request, method, data);
        return;
    }
    const DeviceData staging = stage(request, method, scratch, 1).front();
    carry_piece(engine_.memory(), piece_of(request, data, data), staging,
                [&] { engine_.enqueue(request, method, staging, {}, nullptr, Engine::Faults::ignored); });
}

void HostTransfer::carry_pieces(const Request& largest, const Method& method, std::uint64_t scratch,
                                std::uint64_t count, const std::function<Piece(std::uint64_t)>& piece) {
    cl::CommandQueue& queue = engine_.queue();
    while (lanes_.size() < lanes) {
        const cl::CommandQueue own{queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>()};
        lanes_.push_back(std::make_unique<Memory>(own, engine_.facts(), lanes));
    }
    queue.finish();
    const std::vector<DeviceData> stagings = stage(largest, method, scratch, lanes);
    std::mutex device;
    parallel_claims(lanes, count, [&](unsigned lane, std::uint64_t index) {
        const Piece mine = piece(index);
        carry_piece(*lanes_[lane], mine, stagings[lane], [&] {
            const std::lock_guard lock{device};
            cl::Event done;
            engine_.enqueue(mine.request, method, stagings[lane], {}, &done);
            done.wait();
        });
    });
}

}  // namespace clsort
