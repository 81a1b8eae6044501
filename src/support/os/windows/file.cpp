#include "os/file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "os/path.hpp"
#include "os/system.hpp"
#include "os/windows/calls.hpp"

namespace clsort::os {
namespace {

/// One call moves less than 4 GiB, and a console takes far less.
DWORD portion(std::uint64_t size) {
    return static_cast<DWORD>(std::min<std::uint64_t>(size, 16 << 20));
}

std::uint64_t join(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32 | low;
}

std::uint64_t read_next(HANDLE file, void* to, std::uint64_t size) {
    DWORD got = 0;
    require(ReadFile(file, to, portion(size), &got, nullptr) != 0 || GetLastError() == ERROR_BROKEN_PIPE);
    return got;
}

}  // namespace

std::optional<FileState> state_of(const std::string& path) {
    try {
        return open_file(widen(path), 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS).state();
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

bool File::close_descriptor(int descriptor) {
    return _close(descriptor) == 0;
}

File File::to_read(const std::string& path) {
    // With that flag a folder opens too, and can be named as one.
    return path == "-" ? File{_dup(_fileno(stdin))}
                       : open_file(widen(path), GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

File File::temporary(const std::filesystem::path& folder) {
    return open_file(unused_name(folder), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                     FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE);
}

FileState File::state() const {
    if (GetFileType(handle_of(descriptor_)) != FILE_TYPE_DISK) {
        return {};
    }
    BY_HANDLE_FILE_INFORMATION facts{};
    require(GetFileInformationByHandle(handle_of(descriptor_), &facts) != 0);
    const bool folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    const std::uint64_t ticks = join(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime);
    return {facts.dwVolumeSerialNumber,
            join(facts.nFileIndexHigh, facts.nFileIndexLow),
            join(facts.nFileSizeHigh, facts.nFileSizeLow),
            static_cast<std::int64_t>(100 * ticks),
            !folder,
            folder};
}

bool File::is_terminal() const {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor_), &mode) != 0;
}

std::uint64_t File::read(void* to, std::uint64_t size, std::optional<std::uint64_t> position) const {
    if (!position) {
        return read_next(handle_of(descriptor_), to, size);
    }
    // Every read moves the file's position, and Windows does a handle's reads one at a time anyway.
    static std::mutex mutex;
    const std::lock_guard lock{mutex};
    const std::uint64_t before = this->position();
    seek(*position);
    const std::uint64_t got = read_next(handle_of(descriptor_), to, size);
    seek(before);
    return got;
}

void File::write(std::string_view bytes) const {
    for (DWORD sent = 0; !bytes.empty(); bytes.remove_prefix(sent)) {
        const bool written =
            WriteFile(handle_of(descriptor_), bytes.data(), portion(bytes.size()), &sent, nullptr) != 0;
        if (const DWORD cause = GetLastError();
            !written && (cause == ERROR_BROKEN_PIPE || cause == ERROR_NO_DATA || cause == ERROR_PIPE_NOT_CONNECTED)) {
            std::_Exit(1);
        }
        require(written);
    }
}

std::uint64_t File::position() const {
    return _telli64(descriptor_);
}

void File::seek(std::uint64_t position) const {
    require(_lseeki64(descriptor_, static_cast<std::int64_t>(position), SEEK_SET) >= 0);
}

// A file cannot shrink while it is mapped.
Mapping::Mapping(const File& file, std::uint64_t size) {
    HANDLE section = CreateFileMappingW(handle_of(file.descriptor()), nullptr, PAGE_READONLY, 0, 0, nullptr);
    require(section != nullptr);
    memory_ = {static_cast<char*>(MapViewOfFile(section, FILE_MAP_READ, 0, 0, size)), Unmap{size}};
    CloseHandle(section);
    require(memory_ != nullptr);
}

void Mapping::release(std::string_view /*kept*/) const {
    release_if_mapped(view());
}

// Unlocking pages that are not locked takes them out of the working set.
void Mapping::release_if_mapped(std::string_view bytes) {
    VirtualUnlock(const_cast<char*>(bytes.data()), bytes.size());
}

void Mapping::Unmap::operator()(char* memory) const {
    UnmapViewOfFile(memory);
}

std::filesystem::path temporary_folder() {
    return widen(fetch_text([](wchar_t* to, DWORD room) { return GetTempPathW(room, to); }));
}

std::filesystem::path make_private_folder(const std::string& prefix) {
    const std::filesystem::path folder = unused_name(temporary_folder(), prefix);
    return CreateDirectoryW(folder.c_str(), nullptr) != 0 ? folder : "";
}

std::filesystem::path user_cache_folder() {
    return path_of(environment("LOCALAPPDATA"));
}

// A folder in a user's profile inherits access for that user alone.
bool is_private(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored);
}

bool may_read(const std::filesystem::path& path) {
    return _waccess(path.c_str(), 4) == 0;
}

bool may_write_in(const std::filesystem::path& folder) {
    try {
        open_file(folder, FILE_ADD_FILE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

}  // namespace clsort::os
