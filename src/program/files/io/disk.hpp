// Files that hold what memory cannot.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "base/error.hpp"
#include "os/file.hpp"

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

/// Runs `work`. If the system fails it, throws the Failure that explain(cause) gives.
template <class Work, class Explain>
auto explaining_failure(Work work, Explain explain) {
    try {
        return work();
    } catch (const std::system_error& error) {
        throw explain(error.code().message());
    }
}

/// The first `size` bytes of a file.
os::Mapping map_file(const os::File& file, std::uint64_t size);

/// A file that nothing else can open, and that goes when the process does, however it ends.
class TemporaryFile {
public:
    explicit TemporaryFile(std::filesystem::path folder);

    void append(std::string_view bytes);
    void read(std::uint64_t position, void* to, std::uint64_t size) const;

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] os::Mapping map() const { return map_file(file_, size_); }

private:
    template <class Work>
    auto attempt(const char* what, Work work) const;

    std::filesystem::path folder_;
    os::File file_;
    std::uint64_t size_ = 0;
};

}  // namespace clsort
