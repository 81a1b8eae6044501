// Files that hold what memory cannot.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "base/error.hpp"
#include "os/file.hpp"

namespace clsort {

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
