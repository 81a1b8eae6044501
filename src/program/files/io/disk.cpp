#include "files/io/disk.hpp"

#include "base/text.hpp"
#include "os/path.hpp"

namespace clsort {

template <class Work>
auto TemporaryFile::try_to(const char* what, Work work) const {
    return attempt(work, Fault::failure, "cannot {} a temporary file in {}: {}; --temp-dir names another folder", what,
                   quote(os::text_of(folder_)));
}

TemporaryFile::TemporaryFile(std::filesystem::path folder)
    : folder_{std::move(folder)}, file_{try_to("make", [this] { return os::File::temporary(folder_); })} {}

void TemporaryFile::append(std::string_view bytes) {
    try_to("write", [&] { file_.write(bytes); });
    size_ += bytes.size();
}

void TemporaryFile::read(std::uint64_t position, void* to, std::uint64_t size) const {
    try_to("read", [&] { file_.read_exactly(to, size, position); });
}

}  // namespace clsort
