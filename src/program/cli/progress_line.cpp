#include "cli/progress_line.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>

#include "base/text.hpp"
#include "os/console.hpp"

namespace clsort {

void show_status(std::string_view text) {
    std::fflush(stdout);
    if (os::is_terminal(stderr)) {
        std::fputs(fmt::format("\r\033[K{}", text).c_str(), stderr);
    }
}

ProgressLine::ProgressLine(const Progress& progress) {
    if (os::is_terminal(stderr)) {
        try {
            thread_ = std::thread{[this, &progress] { show(progress); }};
        } catch (const std::system_error&) {
            // The sort needs no progress line.
        }
    }
}

void ProgressLine::show(const Progress& progress) {
    using namespace std::chrono;
    const auto start = steady_clock::now();
    std::unique_lock lock{mutex_};
    bool shown = false;
    while (!stopping_.wait_for(lock, shown ? 200ms : 700ms, [this] { return stopped_; })) {
        const std::uint64_t total = progress.total;
        const std::uint64_t done = progress.done;
        std::string amount = done > 0 ? fmt::format(" {}", format_bytes(done)) : "";
        amount = total > 0 ? fmt::format(" {}%", std::min(done, total) * 100 / total) : amount;
        show_status(fmt::format("{}{} ({} s)", progress.stage.load(), amount,
                                duration_cast<seconds>(steady_clock::now() - start).count()));
        shown = true;
    }
    if (shown) {
        show_status("");
    }
}

void ProgressLine::erase() {
    if (thread_.joinable()) {
        {
            const std::lock_guard lock{mutex_};
            stopped_ = true;
        }
        stopping_.notify_one();
        thread_.join();
    }
}

}  // namespace clsort
