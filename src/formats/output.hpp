#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "data/progress.hpp"

namespace clsort {

/// Writes to a file, or to standard output for "-". A regular file is replaced only by commit(), and
/// keeps its permissions, so a failure at any point leaves the old one whole.
class Output {
public:
    explicit Output(std::string path);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    /// If the reader of a pipe has gone, this ends the process without a word, as it does other filters.
    void write(std::string_view bytes);
    void commit();

    [[nodiscard]] bool is_terminal() const;

    /// Writes what make(begin, end, text) puts in `text` for each `grain` of [0, size), in order, from all cores.
    void write_chunks(std::uint64_t size, std::uint64_t grain, Progress& progress,
                      const std::function<void(std::uint64_t, std::uint64_t, std::string&)>& make);

private:
    void open_replacement();
    void name_replacement();
    [[noreturn]] void fail() const;

    std::string name_;       ///< As the user gave it.
    std::string target_;     ///< The file to replace, with links followed. Empty when writing directly.
    std::string temporary_;  ///< The replacement's name, while it has one.
    bool overwrites_ = false;
    int descriptor_ = -1;
    std::uint64_t written_ = 0;
};

}  // namespace clsort
