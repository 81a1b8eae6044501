#include "os/destination.hpp"

#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <copyfile.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <utility>

#include "os/posix/calls.hpp"

namespace clsort::os {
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
    // On macOS those names end here.
    return path.lexically_normal().parent_path() == "/dev/fd" ? "" : path.string();
}

fs::path folder_of(const std::string& file) {
    return fs::path{file}.parent_path() / ".";
}

std::string unused_name(const fs::path& folder) {
    std::random_device random;
    return folder / (".clsort-" + std::to_string(std::uint64_t{random()} << 32 | random()));
}

// What only some systems can do is all optional.
#ifdef __linux__

/// A label, such as SELinux's, stays with the name. A signature or a privilege was given to the old contents.
bool vouches_for_contents(std::string_view attribute) {
    return attribute == "security.ima" || attribute == "security.evm" || attribute == "security.capability";
}

/// These include the access list, of which the new file may have inherited another.
void copy_attributes(const std::string& from, int to) {
    fremovexattr(to, "system.posix_acl_access");
    std::string names(1 << 16, '\0');
    std::string value(1 << 16, '\0');
    names.resize(std::max<ssize_t>(listxattr(from.c_str(), names.data(), names.size()), 0));
    for (std::size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
        const char* name = names.c_str() + at;
        if (const ssize_t size = getxattr(from.c_str(), name, value.data(), value.size());
            size >= 0 && !vouches_for_contents(name)) {
            fsetxattr(to, name, value.data(), size, 0);
        }
    }
}

void start_writing_back(int descriptor, std::uint64_t begin, std::size_t size) {
    sync_file_range(descriptor, static_cast<off_t>(begin), static_cast<off_t>(size), SYNC_FILE_RANGE_WRITE);
}

#else

void copy_attributes([[maybe_unused]] const std::string& from, [[maybe_unused]] int to) {
#ifdef __APPLE__
    fcopyfile(File::to_read(from).descriptor(), to, nullptr, COPYFILE_ACL | COPYFILE_XATTR);
#endif
}

void start_writing_back(int /*descriptor*/, std::uint64_t /*begin*/, std::size_t /*size*/) {}

#endif

/// On macOS fsync() stops at the drive's cache. Some of its file systems have nothing better.
void flush_to_disk(int descriptor) {
#ifdef F_FULLFSYNC
    if (fcntl(descriptor, F_FULLFSYNC) == 0) {
        return;
    }
#endif
    if (fsync(descriptor) != 0) {
        throw_errno();
    }
}

/// Only root can give a file away, and some file systems have no modes: neither stops the write.
void copy_permissions(const std::string& from, const struct stat& status, int to) {
    [[maybe_unused]] const bool owned =
        fchown(to, status.st_uid, status.st_gid) == 0 || fchown(to, static_cast<uid_t>(-1), status.st_gid) == 0;
    copy_attributes(from, to);
    fchmod(to, status.st_mode & 07777);
}

}  // namespace

Destination::Destination(const std::string& name) {
    // A limit on the size of files then makes a write fail, as a full disk does.
    std::signal(SIGXFSZ, SIG_IGN);
    if (name == "-") {
        file_ = File{dup(STDOUT_FILENO)};
        return;
    }
    struct stat status {};
    const bool exists = stat(name.c_str(), &status) == 0;
    if (!exists && (errno != ENOENT || name.empty())) {
        throw_errno();
    }
    target_ = !exists || S_ISREG(status.st_mode) ? follow_links(name) : "";
    if (target_.empty()) {
        file_ = File{open(name.c_str(), O_WRONLY | O_CLOEXEC | (S_ISREG(status.st_mode) ? O_APPEND : 0))};
        return;
    }
    overwrites_ = exists;
    if (overwrites_ && access(name.c_str(), W_OK) != 0) {
        throw_errno();
    }
    open_replacement();
    if (overwrites_ && beside_target_) {
        copy_permissions(target_, status, file_.descriptor());
    }
}

// Where the file system can, the replacement has no name until it is whole, so even a kill leaves nothing behind.
void Destination::open_replacement() {
    const mode_t mode = overwrites_ ? 0600 : 0666;
    beside_target_ = !overwrites_ || may_write_in(folder_of(target_));
    const fs::path folder = beside_target_ ? folder_of(target_) : temporary_folder();
    int descriptor = access("/proc/self/fd", X_OK) == 0 ? open_unnamed(folder, O_RDWR, mode) : -1;
    if (descriptor < 0) {
        temporary_ = unused_name(folder);
        descriptor = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    }
    file_ = File{descriptor};
}

Destination::~Destination() {
    if (!temporary_.empty()) {
        unlink(temporary_.c_str());
    }
}

void Destination::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::string_view block = bytes.substr(0, 16 << 20);
        file_.write(block);
        if (overwrites_) {
            // secure() waits for the disk, so the disk starts now.
            start_writing_back(file_.descriptor(), written_, block.size());
        }
        bytes.remove_prefix(block.size());
        written_ += block.size();
    }
}

void Destination::secure() const {
    if (overwrites_) {
        flush_to_disk(file_.descriptor());
    }
}

// The replacement keeps its name until the copy is on the disk, so the result outlasts a failure or a kill.
void Destination::copy_over_target() {
    const File whole = File::to_read(temporary_);
    File target{open(target_.c_str(), O_WRONLY | O_CLOEXEC)};
    const std::string kept = std::exchange(temporary_, {});
    try {
        std::string block(1 << 20, '\0');
        while (const std::uint64_t size = whole.read(block.data(), block.size())) {
            target.write({block.data(), size});
        }
        if (ftruncate(target.descriptor(), static_cast<off_t>(written_)) != 0) {
            throw_errno();
        }
        flush_to_disk(target.descriptor());
        target.close();
    } catch (const std::system_error& error) {
        throw std::runtime_error{"cannot write '" + target_ + "': " + error.code().message() +
                                 "; the whole result is in '" + kept + "'"};
    }
    unlink(kept.c_str());
}

void Destination::replace() {
    if (temporary_.empty()) {
        temporary_ = unused_name(beside_target_ ? folder_of(target_) : temporary_folder());
        const std::string unnamed = "/proc/self/fd/" + std::to_string(file_.descriptor());
        if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            throw_errno();
        }
    }
    file_.close();
    if (!beside_target_ || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
        // A file that is mounted on its own cannot be replaced, nor another user's in a sticky folder.
        if (beside_target_ && (!overwrites_ || (errno != EBUSY && errno != EPERM && errno != EXDEV))) {
            throw_errno();
        }
        copy_over_target();
        return;
    }
    temporary_.clear();
    // The new name lasts through a power cut only once the folder is on the disk too.
    if (const int folder = overwrites_ ? open(folder_of(target_).c_str(), O_RDONLY | O_CLOEXEC) : -1; folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

}  // namespace clsort::os
