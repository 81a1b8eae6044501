#include "os/child.hpp"

#include <cstdio>
#include <mutex>

#include "os/system.hpp"
#include "os/windows/calls.hpp"

namespace clsort::os {
namespace {

/// The exit status of a process that met its deadline.
constexpr DWORD out_of_time = WAIT_TIMEOUT;

/// As CommandLineToArgvW() reads it: backslashes count as such unless a quote follows them.
std::string in_quotes(const std::string& word) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char c : word) {
        text.append(c == '"' ? backslashes + 1 : 0, '\\') += c;
        backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    return text.append(backslashes, '\\') + "\" ";
}

HANDLE inheritable(int descriptor) {
    SetHandleInformation(handle_of(descriptor), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle_of(descriptor);
}

void CALLBACK end_process(void* /*context*/, BOOLEAN /*fired*/) {
    TerminateProcess(GetCurrentProcess(), out_of_time);
}

}  // namespace

std::string own_path() {
    return fetch_text([](wchar_t* to, DWORD room) { return GetModuleFileNameW(nullptr, to, room); });
}

std::optional<ChildEnd> run_on_files(const std::vector<std::string>& words, const File& in, const File& out,
                                     const std::string& variable) {
    std::wstring line;
    for (const std::string& word : words) {
        line += widen(in_quotes(word));
    }
    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdInput = inheritable(in.descriptor());
    start.hStdOutput = inheritable(out.descriptor());
    start.hStdError = inheritable(_fileno(stderr));
    PROCESS_INFORMATION child{};

    static std::mutex environment_mutex;
    std::unique_lock changing{environment_mutex};
    const std::string name = variable.substr(0, variable.find('='));
    const std::string before = environment(name.c_str());
    set_environment(name.c_str(), variable.substr(name.size() + 1));
    const bool started =
        CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &child) != 0;
    const DWORD cause = GetLastError();
    set_environment(name.c_str(), before);
    changing.unlock();
    if (!started && cause == ERROR_FILE_NOT_FOUND) {
        return std::nullopt;
    }
    if (!started) {
        throw std::system_error{static_cast<int>(cause), std::system_category(), "cannot run " + words.front()};
    }
    DWORD status = 1;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    const bool crashed = status == EXCEPTION_ACCESS_VIOLATION;
    return ChildEnd{crashed ? "Access violation" : "status " + std::to_string(status), status == out_of_time};
}

void set_deadline(unsigned seconds) {
    // A crash then ends the process, and opens no dialogue.
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    static HANDLE timer = nullptr;
    if (timer != nullptr) {
        DeleteTimerQueueTimer(nullptr, timer, nullptr);
    }
    require(CreateTimerQueueTimer(&timer, nullptr, end_process, nullptr, 1000 * seconds, 0, WT_EXECUTEONLYONCE) != 0);
}

}  // namespace clsort::os
