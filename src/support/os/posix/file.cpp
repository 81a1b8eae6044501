#include "os/file.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "os/posix/calls.hpp"
#include "os/signals.hpp"
#include "os/system.hpp"

namespace clsort::os {
namespace {

/// macOS refuses to read or write 2 GiB at once.
constexpr std::size_t most_each_call = 1 << 30;

FileState to_state(const struct stat& status) {
#ifdef __APPLE__
    const timespec written = status.st_mtimespec;
#else
    const timespec written = status.st_mtim;
#endif
    return {static_cast<std::uint64_t>(status.st_dev),
            status.st_ino,
            static_cast<std::uint64_t>(status.st_size),
            std::int64_t{written.tv_sec} * 1'000'000'000 + written.tv_nsec,
            S_ISREG(status.st_mode),
            S_ISDIR(status.st_mode)};
}

/// After a read or a write that failed: waits until it may be tried again, or throws.
void await_retry(int descriptor, short events) {
    if (pollfd ready{descriptor, events, 0}; errno == EAGAIN) {
        poll(&ready, 1, -1);
    } else if (errno != EINTR) {
        throw_errno();
    }
}

/// It applies to each page that has any of the bytes.
void advise(std::string_view bytes, int advice) {
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(bytes.data()) % sysconf(_SC_PAGESIZE);
    if (!bytes.empty()) {
        madvise(const_cast<char*>(bytes.data()) - into_page, into_page + bytes.size(), advice);
    }
}

}  // namespace

std::optional<FileState> state_of(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? std::optional{to_state(status)} : std::nullopt;
}

bool File::close_descriptor(int descriptor) {
    return ::close(descriptor) == 0;
}

File File::to_read(const std::string& path) {
    return File{path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)};
}

File File::temporary(const std::filesystem::path& folder) {
    if (const int unnamed = open_unnamed(folder, O_RDWR, 0600); unnamed >= 0) {
        return File{unnamed};
    }
    std::string name = folder / ".clsort-XXXXXX";
    File file{mkstemp(name.data())};
    unlink(name.c_str());
    return file;
}

FileState File::state() const {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0) {
        throw_errno();
    }
    return to_state(status);
}

bool File::is_terminal() const {
    return isatty(descriptor_) != 0;
}

std::uint64_t File::read(void* to, std::uint64_t size, std::optional<std::uint64_t> position) const {
    size = std::min<std::uint64_t>(size, most_each_call);
    while (true) {
        const ssize_t got =
            position ? pread(descriptor_, to, size, static_cast<off_t>(*position)) : ::read(descriptor_, to, size);
        if (got >= 0) {
            return got;
        }
        await_retry(descriptor_, POLLIN);
    }
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        if (const ssize_t sent = ::write(descriptor_, bytes.data(), std::min(bytes.size(), most_each_call));
            sent >= 0) {
            bytes.remove_prefix(sent);
        } else if (errno == EPIPE) {
            std::signal(SIGPIPE, SIG_DFL);
            std::raise(SIGPIPE);
            _exit(128 + SIGPIPE);
        } else {
            await_retry(descriptor_, POLLOUT);
        }
    }
}

std::uint64_t File::position() const {
    return lseek(descriptor_, 0, SEEK_CUR);
}

void File::seek(std::uint64_t position) const {
    lseek(descriptor_, static_cast<off_t>(position), SEEK_SET);
}

Mapping::Mapping(const File& file, std::uint64_t size) {
    // FUSE with direct I/O refuses a shared mapping.
    void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
    if (memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
        throw_errno();
    }
    memory_ = {static_cast<char*>(memory), Unmap{size}};
    watch_mapping(view());
}

void Mapping::release(std::string_view kept) const {
    const std::size_t begin = kept.empty() ? 0 : kept.data() - view().data();
    advise(view().substr(0, begin), MADV_DONTNEED);
    advise(view().substr(begin + kept.size()), MADV_DONTNEED);
#ifdef MADV_DONTDUMP
    // Linux maps cached pages in large groups, but not across the edge of a mapping. This setting only makes such
    // edges.
    advise(view(), MADV_DODUMP);
    advise(kept, MADV_DONTDUMP);
#endif
}

void Mapping::release_if_mapped(std::string_view bytes) {
    if (is_in_mapping(bytes.data())) {
        advise(bytes, MADV_DONTNEED);
    }
}

void Mapping::Unmap::operator()(char* memory) const {
    forget_mapping(memory);
    munmap(memory, size);
}

std::filesystem::path temporary_folder() {
    const std::string named = environment("TMPDIR");
    return named.empty() ? "/tmp" : named;
}

std::filesystem::path make_private_folder(const std::string& prefix) {
    std::string name = temporary_folder() / (prefix + "XXXXXX");
    return mkdtemp(name.data()) != nullptr ? name : "";
}

std::filesystem::path user_cache_folder() {
#ifdef __APPLE__
    constexpr const char* in_home = "/Library/Caches";
#else
    constexpr const char* in_home = "/.cache";
#endif
    const std::string chosen = environment("XDG_CACHE_HOME");
    return !chosen.empty() || environment("HOME").empty() ? chosen : environment("HOME") + in_home;
}

bool is_private(const std::filesystem::path& folder) {
    struct stat status {};
    return stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid() && (status.st_mode & 077) == 0;
}

bool may_read(const std::filesystem::path& path) {
    return access(path.c_str(), R_OK) == 0;
}

bool may_write_in(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

}  // namespace clsort::os
