#include "os/console.hpp"

#include <algorithm>
#include <cstdlib>

#include "os/windows/calls.hpp"
// After windows.h, which it needs.
#include <shellapi.h>

namespace clsort::os {
namespace {

/// Has a console show UTF-8 and colour. Other programs share it, so it is put back afterwards.
class ConsoleSettings {
public:
    ConsoleSettings() {
        for (std::FILE* stream : {stdout, stderr}) {
            if (HANDLE handle = handle_of(_fileno(stream)); screen_ == nullptr && GetConsoleMode(handle, &mode_) != 0) {
                screen_ = handle;
                SetConsoleMode(screen_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
                SetConsoleOutputCP(CP_UTF8);
            }
        }
    }
    ConsoleSettings(const ConsoleSettings&) = delete;
    ConsoleSettings& operator=(const ConsoleSettings&) = delete;
    ~ConsoleSettings() {
        if (screen_ != nullptr) {
            SetConsoleMode(screen_, mode_);
            SetConsoleOutputCP(code_page_);
        }
    }

private:
    HANDLE screen_ = nullptr;
    DWORD mode_ = 0;
    UINT code_page_ = GetConsoleOutputCP();
};

}  // namespace

bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(_fileno(stream)), &mode) != 0;
}

bool input_is_waiting() {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    if (LARGE_INTEGER size{}; GetFileType(input) == FILE_TYPE_DISK) {
        return GetFileSizeEx(input, &size) != 0 && size.QuadPart > 0;
    }
    DWORD waiting = 0;
    return PeekNamedPipe(input, nullptr, 0, nullptr, &waiting, nullptr) != 0 && waiting > 0;
}

bool input_arrives() {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    for (DWORD waiting = 0; PeekNamedPipe(input, nullptr, 0, nullptr, &waiting, nullptr) != 0 && waiting == 0;) {
        Sleep(10);
    }
    return input_is_waiting();
}

// argv has lost every character that the user's code page lacks.
std::vector<std::string> start_program(int /*argc*/, char** /*argv*/) {
    for (std::FILE* stream : {stdin, stdout, stderr}) {
        _setmode(_fileno(stream), _O_BINARY);
    }
    static const ConsoleSettings settings;

    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) {
        words.push_back(narrow(wide[i]));
    }
    LocalFree(static_cast<void*>(wide));
    return words;
}

// No file's name can hold a wildcard. A pattern that matches nothing stays, to be reported as a missing file.
std::vector<std::string> expand_wildcards(const std::string& argument) {
    const std::size_t name = argument.find_last_of("/\\:") + 1;
    if (argument.find_first_of("*?", name) == std::string::npos) {
        return {argument};
    }
    WIN32_FIND_DATAW found{};
    HANDLE search = FindFirstFileW(widen(argument).c_str(), &found);
    std::vector<std::string> paths;
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &found) != 0) {
        if ((found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
            paths.push_back(argument.substr(0, name) + narrow(found.cFileName));
        }
    }
    FindClose(search);
    std::ranges::sort(paths);
    return paths.empty() ? std::vector{argument} : paths;
}

std::FILE* reserve_standard_output() {
    std::FILE* const reserved = _fdopen(_dup(_fileno(stdout)), "wb");
    _dup2(_fileno(stderr), _fileno(stdout));
    return reserved;
}

}  // namespace clsort::os
