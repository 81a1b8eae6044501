#include "formats/disk.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "base/text.hpp"

namespace clsort {
namespace {

void report_lost_pages(int /*signal*/) {
    constexpr std::string_view message = "clsort: a file shrank, or could not be read, while it was sorted\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(Fault::failure));
}

}  // namespace

void Allowance::check_disk(std::uint64_t needed) const {
    std::error_code unknown;
    if (const std::uint64_t free = std::filesystem::space(folder, unknown).available; needed > free) {
        throw Error{Fault::usage,
                    "it is too large for {} of memory, and would need {} in {}, which has {} free; --temp-dir names "
                    "another folder",
                    format_bytes(memory),
                    format_bytes(needed),
                    quote(folder.string()),
                    format_bytes(free)};
    }
}

bool is_same_version(const struct stat& a, const struct stat& b) {
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino && a.st_size == b.st_size &&
           a.st_mtim.tv_sec == b.st_mtim.tv_sec && a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

int open_unnamed([[maybe_unused]] const std::filesystem::path& folder, [[maybe_unused]] int access,
                 [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
    return open(folder.c_str(), O_TMPFILE | O_CLOEXEC | access, mode);
#else
    return -1;
#endif
}

Mapping::Mapping(int descriptor, std::uint64_t size) {
    void* memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
        throw Error{Fault::failure, "cannot map its {}: {}", format_bytes(size),
                    std::generic_category().message(errno)};
    }
    memory_ = {static_cast<char*>(memory), Unmap{size}};
    std::signal(SIGBUS, report_lost_pages);
}

void Mapping::release() const {
    madvise(memory_.get(), view().size(), MADV_DONTNEED);
}

void Mapping::Unmap::operator()(char* memory) const {
    munmap(memory, size);
}

TemporaryFile::TemporaryFile(std::filesystem::path folder)
    : folder_{std::move(folder)}, descriptor_{open_unnamed(folder_, O_RDWR, 0600)} {
    if (descriptor_ < 0) {
        std::string name = folder_ / ".clsort-XXXXXX";
        if (descriptor_ = mkstemp(name.data()); descriptor_ < 0) {
            fail("make");
        }
        unlink(name.c_str());
    }
}

TemporaryFile::~TemporaryFile() {
    close(descriptor_);
}

void TemporaryFile::append(std::string_view bytes) {
    while (!bytes.empty()) {
        if (const ssize_t sent = write(descriptor_, bytes.data(), bytes.size()); sent >= 0) {
            bytes.remove_prefix(sent);
            size_ += sent;
        } else if (errno != EINTR) {
            fail("write");
        }
    }
}

void TemporaryFile::read(std::uint64_t position, void* to, std::uint64_t size) const {
    for (std::uint64_t done = 0; done < size;) {
        errno = EIO;
        if (const ssize_t got =
                pread(descriptor_, static_cast<char*>(to) + done, size - done, static_cast<off_t>(position + done));
            got > 0) {
            done += got;
        } else if (errno != EINTR) {
            fail("read");
        }
    }
}

void TemporaryFile::fail(const char* what) const {
    const std::string cause = std::generic_category().message(errno);
    throw Error{Fault::failure, "cannot {} a temporary file in {}: {}; --temp-dir names another folder", what,
                quote(folder_.string()), cause};
}

}  // namespace clsort
