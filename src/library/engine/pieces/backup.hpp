#pragma once

#include "jobs/job.hpp"
#include "model/request.hpp"

namespace clsort {

/// A copy of the arrays that a job both reads and writes. If the device fails midway, they are put back.
class Backup {
public:
    /// Copies each array that `from` and `to` share. It reuses the memory of the last call.
    void take(const Request& request, const HostPointers& from, const HostPointers& to) {
        const auto copy = [](const Use& use, const std::byte* input, std::byte* output, Saved& saved) {
            saved.home = {};
            if (use.read && use.written && input == output && input != nullptr) {
                saved.copy.make_room(use.size, use.element_bytes);
                copy_bytes(saved.copy.data(), input, use.bytes());
                saved.home = {output, use.bytes()};
            }
        };
        for_operands(copy, operands_of(request), from, to, saved_);
    }

    void restore() const {
        for_operands([](const Saved& saved) { copy_bytes(saved.home.data(), saved.copy.data(), saved.home.size()); },
                     saved_);
    }

    /// Runs work that overwrites the arrays, and puts them back if it throws.
    template <class Work>
    void guard(Work work) const {
        try {
            work();
        } catch (...) {
            restore();
            throw;
        }
    }

    [[nodiscard]] std::uint64_t bytes() const {
        std::uint64_t all = 0;
        for_operands([&](const Saved& saved) { all += saved.copy.bytes(); }, saved_);
        return all;
    }

private:
    struct Saved {
        HostArray copy;
        std::span<std::byte> home;
    };

    Operands<Saved> saved_;
};

}  // namespace clsort
