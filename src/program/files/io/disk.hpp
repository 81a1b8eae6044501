// Files that hold what memory cannot.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "base/error.hpp"
#include "os/file.hpp"

namespace clsort {

/// Runs `work`. If the system fails it, throws a Failure whose last argument is the cause.
template <class Work, class... Args>
auto attempt(Work work, Fault fault, fmt::format_string<const Args&..., std::string> format, const Args&... args) {
    try {
        return work();
    } catch (const std::system_error& error) {
        throw Failure{fault, format, args..., error.code().message()};
    }
}

/// The first `size` bytes of a file.
inline os::Mapping map_file(const os::File& file, std::uint64_t size) {
    return attempt([&] { return os::Mapping(file, size); }, Fault::failure, "cannot map its {} bytes: {}", size);
}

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
    auto try_to(const char* what, Work work) const;

    std::filesystem::path folder_;
    os::File file_;
    std::uint64_t size_ = 0;
};

}  // namespace clsort
