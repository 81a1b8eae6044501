#include "engine/pieces/host_transfer.hpp"

#include <mutex>

#include "base/parallel.hpp"
#include "jobs/job.hpp"

namespace clsort {
namespace {

void upload(Memory& memory, const Piece& piece, const OwnedData& staging) {
    for_operands([&](const HostParts& parts, const OwnedArray& array) { memory.upload(parts, array.buffer); },
                 piece.from, staging);
}

void download(Memory& memory, const Piece& piece, const OwnedData& staging) {
    const auto fetch = [&](const Use& use, const OwnedArray& array, std::byte* to) {
        if (use.written && to != nullptr) {
            memory.download(array.buffer, {to, use.bytes()});
        }
    };
    for_operands(fetch, operands_of(piece.request), staging, piece.to);
}

void sort_in_place(Engine& engine, const Request& request, const Method& method, const HostPointers& data) {
    Memory& memory = engine.memory();
    engine.queue().finish();
    OwnedData borrowed;
    const auto borrow = [&](const Use& use, std::byte* host, OwnedArray& array) {
        array.buffer = memory.borrow({host, host != nullptr ? use.bytes() : 0}, use.written);
    };
    for_operands(borrow, operands_of(request), data, borrowed);
    try {
        engine.enqueue(request, method, view_of(borrowed), {}, nullptr, Engine::Faults::ignored);
        for_operands([&](const OwnedArray& array) { memory.give_back(array.buffer); }, borrowed);
    } catch (...) {
        // The caller may free the arrays, so nothing may still be running on them.
        clFinish(engine.queue()());
        throw;
    }
}

}  // namespace

Piece piece_of(const Request& request, const HostPointers& from, const HostPointers& to) {
    Piece piece{request, {}, to, from};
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

std::vector<OwnedData> HostTransfer::stage(const Request& largest, const Method& method, std::uint64_t scratch,
                                           unsigned copies) {
    std::vector<std::uint64_t> sizes;
    for (unsigned copy = 0; copy < copies; ++copy) {
        for_operands([&](const Use& use) { sizes.push_back(use.bytes()); }, operands_of(largest));
    }
    const std::vector<cl::Buffer> buffers = engine_.staging(sizes, scratch, method);
    std::vector<OwnedData> stagings(copies);
    std::size_t next = 0;
    for (OwnedData& staging : stagings) {
        for_operands(
            [&](OwnedArray& array) {
                array.buffer = sizes[next] > 0 ? buffers[next] : cl::Buffer{};
                ++next;
            },
            staging);
    }
    return stagings;
}

void HostTransfer::carry(const Request& request, const Method& method, const HostPointers& data,
                         std::uint64_t scratch) {
    // A kernel may not read elements at odd addresses, as a packed structure has them.
    bool aligned = true;
    const auto test = [&](const Use& use, const std::byte* array) {
        const unsigned unit = std::max(use.unit(), request.has_records() ? request.type.bytes : 1);
        aligned = aligned && (use.size == 0 || reinterpret_cast<std::uintptr_t>(array) % unit == 0);
    };
    for_operands(test, operands_of(request), data);
    if (engine_.memory().works_in_place() && aligned) {
        // Kernels count keys and then place them, so they get copies of the inputs, which no other thread can change.
        HostPointers lent = data;
        const auto copy_in = [](const Use& use, std::byte*& array, HostArray& copy) {
            if (use.read && array != nullptr) {
                copy.make_room(use.size, use.element_bytes);
                copy_bytes(copy.data(), array, use.bytes());
                array = copy.data();
            }
        };
        const auto copy_out = [](const Use& use, std::byte* array, const std::byte* copy) {
            copy_bytes(array, copy, use.written && copy != array ? use.bytes() : 0);
        };
        const Operands<Use> uses = operands_of(request);
        for_operands(copy_in, uses, lent, inputs_);
        sort_in_place(engine_, request, method, lent);
        for_operands(copy_out, uses, data, lent);
        return;
    }
    Backup& backup = backups_.front();
    const OwnedData staging = stage(request, method, scratch, 1).front();
    const Piece piece = piece_of(request, data, data);
    const auto sort = [&] {
        upload(engine_.memory(), piece, staging);
        engine_.enqueue(request, method, view_of(staging), {}, nullptr, Engine::Faults::ignored);
    };
    // Until the download both only read the caller's arrays.
    parallel_claims(cores_for(request.count, light_grain) > 1 ? 2 : 1, 2, [&](unsigned /*worker*/, std::uint64_t task) {
        task == 0 ? sort() : backup.take(request, data, data);
    });
    backup.guard([&] { download(engine_.memory(), piece, staging); });
}

void HostTransfer::carry_pieces(const Request& largest, const Method& method, std::uint64_t scratch,
                                std::uint64_t count, const std::function<Piece(std::uint64_t)>& piece) {
    cl::CommandQueue& queue = engine_.queue();
    while (lanes_.size() < lanes) {
        const cl::CommandQueue own{queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>()};
        lanes_.push_back(std::make_unique<Memory>(own, engine_.facts(), lanes));
    }
    queue.finish();
    const std::vector<OwnedData> stagings = stage(largest, method, scratch, lanes);
    std::mutex device;
    parallel_claims(lanes, count, [&](unsigned lane, std::uint64_t index) {
        const Piece mine = piece(index);
        upload(*lanes_[lane], mine, stagings[lane]);
        backups_[lane].take(mine.request, mine.source, mine.to);
        {
            const std::lock_guard lock{device};
            cl::Event done;
            engine_.enqueue(mine.request, method, view_of(stagings[lane]), {}, &done, Engine::Faults::ignored);
            done.wait();
        }
        backups_[lane].guard([&] { download(*lanes_[lane], mine, stagings[lane]); });
    });
}

void HostTransfer::trim(std::uint64_t most_bytes) {
    std::uint64_t bytes = backups_.front().bytes() + backups_.back().bytes();
    for_operands([&](const HostArray& copy) { bytes += copy.bytes(); }, inputs_);
    if (bytes > most_bytes) {
        backups_ = {};
        inputs_ = {};
    }
}

}  // namespace clsort
