#include "os/destination.hpp"

#include <cstdio>
#include <vector>

#include "os/windows/calls.hpp"

namespace clsort::os {
namespace {

/// The file's access list. Empty on a file system that has none.
std::vector<char> security_of(const std::wstring& path) {
    DWORD size = 0;
    GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<char> descriptor(size);
    require(size == 0 ||
            GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, descriptor.data(), size, &size) != 0);
    return descriptor;
}

}  // namespace

Destination::Destination(const std::string& name) {
    if (name == "-") {
        file_ = File{_dup(_fileno(stdout))};
        return;
    }
    try {
        // This also tests that it may be written.
        file_ = open_file(widen(name), GENERIC_WRITE, OPEN_EXISTING);
        if (!file_.state().regular) {
            return;
        }
        overwrites_ = true;
        target_ = fetch_text([&](wchar_t* to, DWORD room) {
            return GetFinalPathNameByHandleW(handle_of(file_.descriptor()), to, room, 0);
        });
    } catch (const std::system_error& error) {
        if (error.code().value() != ERROR_FILE_NOT_FOUND) {
            throw;
        }
    }
    target_ = target_.empty() ? name : target_;
    open_replacement();
}

void Destination::open_replacement() {
    std::vector<char> access = overwrites_ ? security_of(widen(target_)) : std::vector<char>{};
    SECURITY_ATTRIBUTES security{sizeof security, access.empty() ? nullptr : access.data(), FALSE};
    const std::wstring name = unused_name(std::filesystem::path{widen(target_)}.parent_path());
    file_ = open_file(name, GENERIC_WRITE, CREATE_NEW, 0, &security);
    temporary_ = narrow(name);
}

Destination::~Destination() {
    if (!temporary_.empty()) {
        DeleteFileW(widen(temporary_).c_str());
    }
}

void Destination::write(std::string_view bytes) {
    file_.write(bytes);
    written_ += bytes.size();
}

void Destination::secure() const {
    require(!overwrites_ || FlushFileBuffers(handle_of(file_.descriptor())) != 0);
}

void Destination::replace() {
    file_.close();
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    require(MoveFileExW(widen(temporary_).c_str(), widen(target_).c_str(), flags) != 0);
    temporary_.clear();
}

}  // namespace clsort::os
