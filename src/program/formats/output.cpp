#include "formats/output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <random>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/disk.hpp"

namespace clsort {
namespace {

namespace fs = std::filesystem;

/// Follows symbolic links, even to a file that does not exist yet. Gives nothing for a name such as /dev/stdout,
/// which stands for a descriptor: the file behind that is not ours to replace.
std::string follow_links(fs::path path) {
    std::error_code ignored;
    for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
        if (fs::canonical(path.parent_path(), ignored).string().starts_with("/proc/")) {
            return {};
        }
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path.string();
}

fs::path folder_of(const std::string& file) {
    return fs::path{file}.parent_path() / ".";
}

std::string unused_name(const std::string& beside) {
    std::random_device random;
    return folder_of(beside) / fmt::format(".clsort-{:08x}{:08x}", random(), random());
}

std::string path_of(int descriptor) {
    return fmt::format("/proc/self/fd/{}", descriptor);
}

// What only Linux can do is all optional.
#ifdef __linux__

/// These include the access list, of which the new file may have inherited another.
void copy_attributes(const std::string& from, int to) {
    fremovexattr(to, "system.posix_acl_access");
    std::string names(1 << 16, '\0');
    std::string value(1 << 16, '\0');
    names.resize(std::max<ssize_t>(listxattr(from.c_str(), names.data(), names.size()), 0));
    for (std::size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
        const char* name = names.c_str() + at;
        if (const ssize_t size = getxattr(from.c_str(), name, value.data(), value.size());
            size >= 0 && !std::string_view{name}.starts_with("security.")) {
            fsetxattr(to, name, value.data(), size, 0);
        }
    }
}

void start_writing_back(int descriptor, std::uint64_t begin, ssize_t size) {
    sync_file_range(descriptor, static_cast<off_t>(begin), size, SYNC_FILE_RANGE_WRITE);
}

#else

void copy_attributes(const std::string& /*from*/, int /*to*/) {}
void start_writing_back(int /*descriptor*/, std::uint64_t /*begin*/, ssize_t /*size*/) {}

#endif

/// Only root can give a file away, and some file systems have no modes: neither stops the write.
void copy_permissions(const std::string& from, const struct stat& status, int to) {
    [[maybe_unused]] const bool owned =
        fchown(to, status.st_uid, status.st_gid) == 0 || fchown(to, static_cast<uid_t>(-1), status.st_gid) == 0;
    copy_attributes(from, to);
    fchmod(to, status.st_mode & 07777);
}

}  // namespace

Output::Output(std::string path) : name_{std::move(path)}, compressor_{make_compressor(compression_of_name(name_))} {
    // A limit on the size of files then makes a write fail, as a full disk does.
    std::signal(SIGXFSZ, SIG_IGN);
    struct stat status {};
    overwrites_ = stat(name_.c_str(), &status) == 0;
    if (!overwrites_ && (errno != ENOENT || name_.empty()) && name_ != "-") {
        fail();
    }
    if (name_ != "-" && (!overwrites_ || S_ISREG(status.st_mode))) {
        target_ = follow_links(name_);
    }
    if (target_.empty()) {
        descriptor_ = name_ == "-"
                          ? dup(STDOUT_FILENO)
                          : open(name_.c_str(), O_WRONLY | O_CLOEXEC | (S_ISREG(status.st_mode) ? O_APPEND : 0));
    } else if (!overwrites_ || access(name_.c_str(), W_OK) == 0) {
        open_replacement();
    }
    if (descriptor_ < 0) {
        fail();
    }
    if (overwrites_ && !target_.empty()) {
        copy_permissions(target_, status, descriptor_);
        replaced_ = status;
    }
}

// Where the file system can, the replacement has no name until it is whole, so even a kill leaves nothing behind.
void Output::open_replacement() {
    const mode_t mode = overwrites_ ? 0600 : 0666;
    descriptor_ = access("/proc/self/fd", X_OK) == 0 ? open_unnamed(folder_of(target_), O_WRONLY, mode) : -1;
    if (descriptor_ < 0) {
        temporary_ = unused_name(target_);
        descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    }
}

void Output::name_replacement() {
    if (temporary_.empty()) {
        temporary_ = unused_name(target_);
        if (linkat(AT_FDCWD, path_of(descriptor_).c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            fail();
        }
    }
}

Output::~Output() {
    close(descriptor_);
    if (!temporary_.empty()) {
        unlink(temporary_.c_str());
    }
}

bool Output::is_terminal() const {
    return isatty(descriptor_) != 0;
}

void Output::write(std::string_view bytes) {
    compressor_ ? compress(bytes, false) : store(bytes);
}

void Output::compress(std::string_view bytes, bool last) {
    std::string packed(bytes.empty() && !last ? 0 : 1 << 16, '\0');
    for (bool whole = false; last ? !whole : !bytes.empty();) {
        std::span<char> room{packed};
        whole = compressor_->run(bytes, room, last);
        store({packed.data(), packed.size() - room.size()});
    }
}

void Output::store(std::string_view bytes) {
    constexpr std::size_t block = 16 << 20;
    while (!bytes.empty()) {
        const ssize_t sent = ::write(descriptor_, bytes.data(), std::min(bytes.size(), block));
        if (sent > 0 && overwrites_ && !target_.empty()) {
            // commit() waits for the disk, so the disk starts now.
            start_writing_back(descriptor_, written_, sent);
        }
        if (sent >= 0) {
            bytes.remove_prefix(sent);
            written_ += sent;
        } else if (errno == EPIPE) {
            std::signal(SIGPIPE, SIG_DFL);
            std::raise(SIGPIPE);
            _exit(128 + SIGPIPE);
        } else if (pollfd ready{descriptor_, POLLOUT, 0}; errno == EAGAIN) {
            poll(&ready, 1, -1);
        } else if (errno != EINTR) {
            fail();
        }
    }
}

void Output::check_unchanged(const std::vector<struct stat>& inputs) const {
    struct stat now {};
    for (const struct stat& input : inputs) {
        if (replaced_ && input.st_dev == replaced_->st_dev && input.st_ino == replaced_->st_ino &&
            stat(target_.c_str(), &now) == 0 && !is_same_version(now, input)) {
            throw Error{Fault::failure, "'{}' changed while it was sorted, so it was not replaced", name_};
        }
    }
}

void Output::commit(const std::vector<struct stat>& inputs) {
    if (compressor_) {
        compress({}, true);
    }
    if (target_.empty()) {
        return;
    }
    // An old file goes only when the new one is on the disk. Network file systems report a full disk at close().
    if (overwrites_ && fsync(descriptor_) != 0) {
        fail();
    }
    check_unchanged(inputs);
    name_replacement();
    if (close(std::exchange(descriptor_, -1)) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
        fail();
    }
    temporary_.clear();
    // The new name lasts through a power cut only once the folder is on the disk too.
    if (const int folder = overwrites_ ? open(folder_of(target_).c_str(), O_RDONLY | O_CLOEXEC) : -1; folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

void Output::fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw Error{Fault::failure, "cannot write {}: {}", name_ == "-" ? "to standard output" : "'" + name_ + "'", cause};
}

void write_chunks(std::uint64_t size, std::uint64_t grain, Progress& progress,
                  const std::function<void(std::uint64_t, std::uint64_t, std::string&)>& make,
                  const std::function<void(std::string_view)>& write) {
    std::mutex mutex;
    std::condition_variable turn_changed;
    std::uint64_t turn = 0;
    bool failed = false;
    parallel_chunks(size, grain, [&](std::uint64_t begin, std::uint64_t end) {
        thread_local std::string text;
        std::unique_lock lock{mutex, std::defer_lock};
        try {
            make(begin, end, text);
            lock.lock();
            turn_changed.wait(lock, [&] { return turn == begin || failed; });
            write(failed ? std::string_view{} : text);
        } catch (...) {
            if (!lock) {
                lock.lock();
            }
            failed = true;
            turn_changed.notify_all();
            throw;
        }
        progress.done = turn = end;
        turn_changed.notify_all();
    });
}

}  // namespace clsort
