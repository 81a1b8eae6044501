// Windows' own calls, which take UTF-16. A File's descriptor is the C runtime's, and has a handle behind it.
#pragma once

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <filesystem>
#include <random>
#include <string>
#include <system_error>

#include "os/file.hpp"

namespace clsort::os {

/// Others may do to an open file all that they may elsewhere.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

inline void require(bool succeeded) {
    if (!succeeded) {
        throw std::system_error{static_cast<int>(GetLastError()), std::system_category()};
    }
}

inline std::wstring widen(const std::string& text) {
    std::wstring wide(text.size(), 0);
    const auto size = static_cast<int>(text.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

inline std::string narrow(std::wstring_view wide) {
    std::string text(3 * wide.size(), 0);
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

/// The result of a call that fills room and returns the length, or else the room that it needs.
template <class Call>
std::string fetch_text(Call call) {
    std::wstring text(MAX_PATH, 0);
    DWORD length = 0;
    while ((length = call(text.data(), static_cast<DWORD>(text.size()))) >= text.size()) {
        text.resize(2 * std::size_t{length});
    }
    return narrow({text.data(), length});
}

inline HANDLE handle_of(int descriptor) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-no-int-to-ptr)
}

inline File open_file(const std::wstring& path, DWORD access, DWORD disposition, DWORD flags = 0,
                      SECURITY_ATTRIBUTES* security = nullptr) {
    HANDLE handle = CreateFileW(path.c_str(), access, share_all, security, disposition, flags, nullptr);
    require(handle != INVALID_HANDLE_VALUE);  // NOLINT(performance-no-int-to-ptr)
    return File{_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY | _O_NOINHERIT)};
}

inline std::filesystem::path unused_name(const std::filesystem::path& folder, const std::string& prefix = ".clsort-") {
    std::random_device random;
    return folder / (prefix + std::to_string(std::uint64_t{random()} << 32 | random()));
}

}  // namespace clsort::os
