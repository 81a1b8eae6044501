#include "os/console.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clsort::os {

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

bool input_is_waiting() {
    int waiting = 0;
    return !is_terminal(stdin) && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

bool input_arrives() {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    struct stat status {};
    if (fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode)) {
        poll(&input, 1, -1);
    }
    return input_is_waiting();
}

std::vector<std::string> start_program(int argc, char** argv) {
    // A file that is opened later would otherwise take a closed stream's number, and its messages. Using one still
    // fails.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    return {argv + 1, argv + argc};
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
    return {argument};
}

std::FILE* reserve_standard_output() {
    std::FILE* const reserved = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return reserved;
}

}  // namespace clsort::os
