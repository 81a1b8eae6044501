#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "data/progress.hpp"
#include "formats/bytes.hpp"

namespace clsort {

/// A file, or standard input for "-". Its start can be judged before the rest is read.
class Input {
public:
    explicit Input(std::string path);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input();

    /// The first `size` bytes, or all if there are fewer.
    std::string_view head(std::uint64_t size);

    /// Known for a regular file, and for a pipe that has ended.
    [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }

    /// All of it, unless it is longer than `limit`.
    std::optional<Bytes> read_all(std::uint64_t limit, Progress& progress);

private:
    std::uint64_t read_some(char* to, std::uint64_t size, std::uint64_t position) const;

    std::string name_;
    int descriptor_;
    std::optional<std::uint64_t> start_;  ///< Where reading begins, in a regular file.
    std::optional<std::uint64_t> size_;
    Bytes bytes_;
};

}  // namespace clsort
