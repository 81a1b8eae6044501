#pragma once

#include <functional>
#include <vector>

#include "files/io/input.hpp"
#include "os/destination.hpp"

namespace clsort {

/// Writes to a file, or to standard output for "-". A regular file is replaced only by commit(), and
/// keeps its permissions, so a failure at any point leaves the old one whole. Its name says whether it is compressed.
class Output {
public:
    explicit Output(std::string path);

    /// Comes before the first write. A result that replaces its input is compressed as that was, and a .gz of BGZF is
    /// BGZF.
    void follow(const Input& input);

    [[nodiscard]] bool replaces(const os::FileState& file) const {
        return replaced_ && file.is_of_same_file(*replaced_);
    }

    /// Whether each write changes this file at once, as after `1<>file` or `>>file`.
    [[nodiscard]] bool writes_into(const os::FileState& file) const {
        return file.regular && file.is_of_same_file(destination_.state());
    }

    /// If the reader of a pipe has gone, this ends the process without a word, as it does other filters.
    void write(std::string_view bytes);

    /// `inputs` are the states of files when they were opened. If this replaces one that has changed since, it stops.
    void commit(const std::vector<os::FileState>& inputs = {});

    [[nodiscard]] std::uint64_t codec_memory() const { return compressor_ ? compressor_->memory() : 0; }

    [[nodiscard]] bool is_terminal() const { return destination_.is_terminal(); }

    /// Whether nothing that is written can be seen before commit().
    [[nodiscard]] bool is_hidden() const { return !destination_.target().empty(); }

private:
    void compress(std::string_view bytes, bool last);
    void store(std::string_view bytes);
    void check_unchanged(const std::vector<os::FileState>& inputs) const;
    template <class Work>
    auto attempt(Work work) const;

    std::string name_;  ///< As the user gave it.
    std::unique_ptr<Codec> compressor_;
    os::Destination destination_;
    std::optional<os::FileState> replaced_;  ///< The target, when this was made.
};

/// Gives `write` what make(begin, end, is_due, text) puts in `text` for each `grain` of [0, size), in order, from all
/// cores. `make` returns how far it got. It may leave what is long until that is due, which is so for one core at a
/// time.
void write_chunks(std::uint64_t size, std::uint64_t grain, Progress& progress,
                  const std::function<std::uint64_t(std::uint64_t, std::uint64_t, bool, std::string&)>& make,
                  const std::function<void(std::string_view)>& write);

}  // namespace clsort
