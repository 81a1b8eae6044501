#include "formats/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "data/error.hpp"

namespace clsort {
namespace {

constexpr std::size_t block = 1 << 20;

std::string last_error() {
    return std::generic_category().message(errno);
}

/// Follows symbolic links, even to a file that does not exist yet.
std::string follow_links(std::filesystem::path path) {
    std::error_code not_a_link;
    for (int hops = 0; hops < 40 && std::filesystem::is_symlink(path, not_a_link); ++hops) {
        path = path.parent_path() / std::filesystem::read_symlink(path);
    }
    return path.string();
}

}  // namespace

std::string read_file(const std::string& path) {
    const bool standard = path == "-";
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened{standard ? nullptr : std::fopen(path.c_str(), "rb"),
                                                                 std::fclose};
    std::FILE* file = standard ? stdin : opened.get();
    struct stat status {};
    if (file == nullptr || fstat(fileno(file), &status) != 0) {
        throw Error{Fault::usage, "cannot open '{}': {}", path, last_error()};
    }
    if (S_ISDIR(status.st_mode)) {
        throw Error{Fault::usage, "'{}' is a folder, not a file", path};
    }
    std::string contents;
    contents.reserve(static_cast<std::size_t>(status.st_size) + block);
    while (std::feof(file) == 0) {
        const std::size_t held = contents.size();
        contents.resize(held + block);
        contents.resize(held + std::fread(contents.data() + held, 1, block, file));
        if (std::ferror(file) != 0) {
            throw Error{Fault::failure, "cannot read '{}': {}", path, last_error()};
        }
    }
    return contents;
}

Output::Output(std::string path) : name_{std::move(path)} {
    struct stat status {};
    const bool exists = stat(name_.c_str(), &status) == 0;
    if (name_ == "-") {
        descriptor_ = dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(status.st_mode)) {
        descriptor_ = open(name_.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || access(name_.c_str(), W_OK) == 0) {
        target_ = follow_links(name_);
        temporary_ = (std::filesystem::path{target_}.parent_path() / ".clsort-XXXXXX").string();
        descriptor_ = mkstemp(temporary_.data());
    }
    if (descriptor_ < 0) {
        fail();
    }
    if (!temporary_.empty()) {
        const mode_t mask = umask(0);
        umask(mask);
        // Only root can give a file away, and some file systems have no modes: neither stops the write.
        [[maybe_unused]] const bool same_owner = !exists || fchown(descriptor_, status.st_uid, status.st_gid) == 0;
        fchmod(descriptor_, exists ? status.st_mode & 07777 : 0666 & ~mask);
    }
}

Output::~Output() {
    close(descriptor_);
    if (!temporary_.empty()) {
        unlink(temporary_.c_str());
    }
}

void Output::write(std::string_view bytes) {
    if (pending_.size() + bytes.size() > block) {
        send(pending_);
        pending_.clear();
    }
    if (bytes.size() > block) {
        send(bytes);
    } else {
        pending_ += bytes;
    }
}

void Output::commit() {
    send(pending_);
    pending_.clear();
    if (!temporary_.empty() && (fsync(descriptor_) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0)) {
        fail();
    }
    temporary_.clear();
}

void Output::send(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            fail();
        }
    }
}

void Output::fail() const {
    const std::string cause = last_error();
    throw Error{Fault::failure, "cannot write {}: {}", name_ == "-" ? "to standard output" : "'" + name_ + "'", cause};
}

}  // namespace clsort
