#pragma once

#include <condition_variable>
#include <mutex>
#include <string_view>
#include <thread>

#include "base/progress.hpp"

namespace clsort {

/// Replaces the status line on standard error, if that is a terminal. Empty text erases it.
void show_status(std::string_view text);

/// Keeps that line up to date with a job's progress, if the job takes long enough to wonder.
class ProgressLine {
public:
    explicit ProgressLine(const Progress& progress);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { erase(); }

    /// Clears the line, and shows no more.
    void erase();

private:
    void show(const Progress& progress);

    std::mutex mutex_;
    std::condition_variable stopping_;
    bool stopped_ = false;
    std::thread thread_;
};

}  // namespace clsort
