#include "os/child.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#endif

namespace clsort::os {

std::string own_path() {
#ifdef __APPLE__
    std::uint32_t room = 0;
    _NSGetExecutablePath(nullptr, &room);
    std::vector<char> path(room);
    _NSGetExecutablePath(path.data(), &room);
    return path.data();
#else
    return std::filesystem::read_symlink("/proc/self/exe").string();
#endif
}

std::optional<ChildEnd> run_on_files(const std::vector<std::string>& words, const File& in, const File& out,
                                     const std::string& variable) {
    std::vector<std::string> texts = words;
    std::vector<char*> arguments;
    arguments.reserve(texts.size() + 1);
    for (std::string& text : texts) {
        arguments.push_back(text.data());
    }
    arguments.push_back(nullptr);
    std::string setting = variable;
    std::vector<char*> variables{setting.data()};
    for (char** each = environ; variables.back() != nullptr; ++each) {
        variables.push_back(*each);
    }

    // If it were ignored, as a caller may have left it, there would be no status to wait for.
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
    // A helper thread blocks signals. A child that inherited this would pass its deadline, and ignore Ctrl-C.
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, arguments.front(), &actions, &attributes, arguments.data(), variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT) {
        return std::nullopt;
    }
    int state = 0;
    if (error != 0 || waitpid(child, &state, 0) < 0) {
        throw std::system_error{error != 0 ? error : errno, std::generic_category(), "cannot run " + words.front()};
    }
    const int signal = WIFSIGNALED(state) ? WTERMSIG(state) : 0;
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    return ChildEnd{signal != 0 ? strsignal(signal) : "status " + std::to_string(WEXITSTATUS(state)),
                    signal == SIGALRM};
}

void set_deadline(unsigned seconds) {
    static_cast<void>(std::signal(SIGALRM, SIG_DFL));
    alarm(seconds);
}

}  // namespace clsort::os
