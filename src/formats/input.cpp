#include "formats/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "data/parallel.hpp"
#include "data/text.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t read_block = 4 << 20;

}  // namespace

Input::Input(std::string path)
    : name_{std::move(path)},
      descriptor_{name_ == "-" ? dup(STDIN_FILENO) : open(name_.c_str(), O_RDONLY | O_CLOEXEC)} {
    struct stat status {};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
        throw Error{Fault::usage, "cannot open '{}': {}", name_, std::generic_category().message(errno)};
    }
    if (S_ISDIR(status.st_mode)) {
        close(descriptor_);
        throw Error{Fault::usage, "'{}' is a folder, not a file", name_};
    }
    // Files under /proc and /sys have no true size, and are small.
    if (const off_t start = lseek(descriptor_, 0, SEEK_CUR);
        S_ISREG(status.st_mode) && status.st_size > start + 65536) {
        start_ = start;
        size_ = status.st_size - start;
    }
}

Input::~Input() {
    close(descriptor_);
}

std::uint64_t Input::read_some(char* to, std::uint64_t size, std::uint64_t position) const {
    while (true) {
        const ssize_t got =
            start_ ? pread(descriptor_, to, size, static_cast<off_t>(*start_ + position)) : read(descriptor_, to, size);
        if (got >= 0) {
            return got;
        }
        if (errno != EINTR) {
            throw Error{Fault::failure, "cannot read it: {}", std::generic_category().message(errno)};
        }
    }
}

std::string_view Input::head(std::uint64_t size) {
    for (std::uint64_t held = bytes_.size(); held < size && held != size_; held = bytes_.size()) {
        bytes_.resize(std::min({size, held + read_block, size_.value_or(size)}));
        const std::uint64_t got = read_some(bytes_.data() + held, bytes_.size() - held, held);
        bytes_.resize(held + got);
        size_ = got == 0 ? held : size_;
    }
    return bytes_.view().substr(0, size);
}

std::optional<Bytes> Input::read_all(std::uint64_t limit, Progress& progress) {
    progress.begin("Reading", size_.value_or(0));
    while (!size_ && bytes_.size() <= limit) {
        progress.done = head(std::min(bytes_.size() + read_block, limit + 1)).size();
    }
    if (!size_ || *size_ > limit) {
        return std::nullopt;
    }
    if (start_) {
        bytes_ = {};
        bytes_.resize(*size_);
        parallel_chunks(*size_, read_block, [&](std::uint64_t at, std::uint64_t end) {
            for (progress.done += end - at; at < end;) {
                const std::uint64_t got = read_some(bytes_.data() + at, end - at, at);
                if (got == 0) {
                    throw Error{Fault::failure, "it shrank while it was read"};
                }
                at += got;
            }
        });
        // The result may replace the file, and must not leave out what was added meanwhile.
        if (char more = 0; read_some(&more, 1, *size_) > 0) {
            throw Error{Fault::failure, "it grew while it was read"};
        }
        lseek(descriptor_, 0, SEEK_END);
    }
    return std::move(bytes_);
}

}  // namespace clsort
