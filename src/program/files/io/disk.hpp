// Files that hold what memory cannot.
#pragma once

#include "base/text.hpp"
#include "os/file.hpp"
#include "os/path.hpp"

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
    template <class Work>
    std::invoke_result_t<Work> try_to(const char* what, Work work) const {
        return attempt(work, Fault::failure, "cannot {} a temporary file in {}: {}; --temp-dir names another folder",
                       what, quote(os::text_of(folder_)));
    }

public:
    explicit TemporaryFile(std::filesystem::path folder)
        : folder_{std::move(folder)}, file_{try_to("make", [this] { return os::File::temporary(folder_); })} {}

    void append(std::string_view bytes) {
        try_to("write", [&] { file_.write(bytes); });
        size_ += bytes.size();
    }

    void read(std::uint64_t position, void* to, std::uint64_t size) const {
        try_to("read", [&] { file_.read_exactly(to, size, position); });
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] os::Mapping map() const { return map_file(file_, size_); }

private:
    std::filesystem::path folder_;
    os::File file_;
    std::uint64_t size_ = 0;
};

}  // namespace clsort
