// What files do in the same way on every system.
#include "os/file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

namespace clsort::os {

File::File(int descriptor) : descriptor_{descriptor} {
    if (descriptor < 0) {
        throw std::system_error{errno, std::generic_category()};
    }
}

File::File(File&& other) noexcept : descriptor_{std::exchange(other.descriptor_, -1)} {}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) {
        close_descriptor(descriptor_);
    }
}

void File::close() {
    if (!close_descriptor(std::exchange(descriptor_, -1))) {
        throw std::system_error{errno, std::generic_category()};
    }
}

void File::read_exactly(void* to, std::uint64_t size, std::uint64_t position) const {
    for (std::uint64_t done = 0; done < size;) {
        const std::uint64_t got = read(static_cast<char*>(to) + done, size - done, position + done);
        if (got == 0) {
            throw std::system_error{std::make_error_code(std::errc::io_error)};
        }
        done += got;
    }
}

}  // namespace clsort::os
