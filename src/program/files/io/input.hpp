#pragma once

#include "base/progress.hpp"
#include "files/io/allowance.hpp"
#include "files/io/bytes.hpp"
#include "files/io/compression.hpp"
#include "files/io/disk.hpp"

namespace clsort {

/// A file, or standard input for "-". Its start can be judged before the rest is read.
class Input {
public:
    explicit Input(const std::string& path);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    /// If it is compressed, all that follows is about what it expands to.
    void expand();

    /// The first `size` bytes, or all if there are fewer.
    std::string_view head(std::uint64_t size);

    /// Known for a regular file that is not compressed, and for any other once its head has reached its end.
    [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }

    [[nodiscard]] Compression compression() const { return compression_; }
    [[nodiscard]] std::uint64_t codec_memory() const { return expander_ ? expander_->memory() : 0; }

    /// Refuses data that has grown to this size from so little that it is likely made to exhaust memory or the disk.
    void check_expansion(std::uint64_t expanded) const;

    // There are three ways to go on from the head.

    /// All of it, unless it is longer than `limit`.
    std::optional<Bytes> read_all(std::uint64_t limit, Progress& progress);

    /// The next bytes, from its first on. Returns fewer than `size` only at the end.
    std::uint64_t read(char* to, std::uint64_t size);

    /// Only if it is_plain_file(). Its bytes are the last size() of the mapping.
    os::Mapping map();

    [[nodiscard]] bool is_plain_file() const { return start_ && compression_ == Compression::none; }

    /// Throws if a regular file has changed since it was opened.
    void check_unchanged() const;

    /// What tells later whether the file has changed.
    [[nodiscard]] const os::FileState& state() const { return state_; }

private:
    std::uint64_t read_at(char* to, std::uint64_t size, std::uint64_t position) const;
    std::uint64_t read_stored(char* to, std::uint64_t size);
    std::uint64_t read_next(char* to, std::uint64_t size);

    os::File file_;
    os::FileState state_;
    std::optional<std::uint64_t> start_;  ///< Where reading begins, in a regular file.
    std::optional<std::uint64_t> size_;
    std::uint64_t stored_ = 0;  ///< How many of the file's own bytes were read in turn.
    bool ended_ = false;
    Bytes bytes_;
    std::uint64_t taken_ = 0;  ///< Of `bytes_`, by read().

    Compression named_;
    Compression compression_ = Compression::none;
    std::unique_ptr<Codec> expander_;  ///< Until the end.
    std::string packed_;
    std::string_view unread_;  ///< Of `packed_`.
};

}  // namespace clsort
