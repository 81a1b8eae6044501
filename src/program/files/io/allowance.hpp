#pragma once

#include <cstdint>
#include <filesystem>

namespace clsort {

/// What a sort may use.
struct Allowance {
    std::uint64_t memory = ~std::uint64_t{0};  ///< For the data and its keys.
    std::filesystem::path folder{};            ///< For temporary files.
    bool on_device = false;
    std::uint64_t sorter_bytes = 0;  ///< What each key costs beyond a plain sort.
    std::uint64_t cap = memory;      ///< On all the memory, with the threads' and the codecs'.

    /// Has the process start no more threads, and keep no more freed memory, than the cap can bear.
    void restrain_process(bool named_by_user) const;

    /// Sets `memory` to what is left of the cap beside the threads, small buffers, and so many bytes of a codec's.
    void set_aside(std::uint64_t codec_bytes);

    [[nodiscard]] Allowance share(unsigned parts) const {
        return {memory / parts, folder, on_device, sorter_bytes, cap};
    }

    /// The memory to plan sorts with. A device that shares the host's memory takes two more copies of the keys than
    /// the plans count: its own, and one that is kept against a failure.
    [[nodiscard]] std::uint64_t for_sorts() const { return on_device ? memory / 5 * 2 : memory; }

    /// Refuses a job that needs more of the disk than is free.
    void check_disk(std::uint64_t needed) const;
};

}  // namespace clsort
