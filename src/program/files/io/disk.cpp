#include "files/io/disk.hpp"

#include "base/text.hpp"
#include "os/path.hpp"

namespace clsort {

os::Mapping map_file(const os::File& file, std::uint64_t size) {
    return explaining_failure(
        [&] {
            return os::Mapping{file, size};
        },
        [&](const std::string& cause) {
            return Failure{Fault::failure, "cannot map its {}: {}", format_bytes(size), cause};
        });
}

template <class Work>
auto TemporaryFile::attempt(const char* what, Work work) const {
    return explaining_failure(work, [&](const std::string& cause) {
        return Failure{Fault::failure, "cannot {} a temporary file in {}: {}; --temp-dir names another folder", what,
                       quote(os::text_of(folder_)), cause};
    });
}

TemporaryFile::TemporaryFile(std::filesystem::path folder)
    : folder_{std::move(folder)}, file_{attempt("make", [this] { return os::File::temporary(folder_); })} {}

void TemporaryFile::append(std::string_view bytes) {
    attempt("write", [&] { file_.write(bytes); });
    size_ += bytes.size();
}

void TemporaryFile::read(std::uint64_t position, void* to, std::uint64_t size) const {
    attempt("read", [&] { file_.read_exactly(to, size, position); });
}

}  // namespace clsort
