#include "files/io/input.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t read_block = 4 << 20;

}  // namespace

Input::Input(const std::string& path) : named_{compression_of_name(path)} {
    attempt([&] { state_ = (file_ = os::File::to_read(path)).state(); }, Fault::usage, "cannot open '{}': {}", path);
    if (state_.folder) {
        throw Failure{Fault::usage, "'{}' is a folder, not a file", path};
    }
    // Files that the system makes up have no true size, and are small.
    if (state_.regular && state_.size > file_.position() + 65536) {
        start_ = file_.position();
        size_ = state_.size - *start_;
    }
}

std::uint64_t Input::read_at(char* to, std::uint64_t size, std::uint64_t position) const {
    const auto from = start_ ? std::optional{*start_ + position} : std::nullopt;
    return attempt([&] { return file_.read(to, size, from); }, Fault::failure, "cannot read it: {}");
}

std::uint64_t Input::read_stored(char* to, std::uint64_t size) {
    const std::uint64_t got = ended_ ? 0 : read_at(to, size, stored_);
    stored_ += got;
    // A terminal would be asked again.
    ended_ = got == 0;
    if (ended_ && start_) {
        file_.seek(*start_ + stored_);
    }
    return got;
}

std::uint64_t Input::read_next(char* to, std::uint64_t size) {
    if (!expander_) {
        return read_stored(to, size);
    }
    std::span<char> room{to, size};
    while (room.size() == size) {
        if (unread_.empty()) {
            packed_.resize(1 << 17);
            unread_ = {packed_.data(), read_stored(packed_.data(), packed_.size())};
        }
        const bool last = unread_.empty();
        if (const bool whole = expander_->run(unread_, room, last); last && room.size() == size) {
            if (!whole) {
                throw Failure{Fault::usage, "its {} data is cut short", name_of(compression_)};
            }
            expander_.reset();
            break;
        }
    }
    return size - room.size();
}

void Input::expand() {
    compression_ = compression_of_bytes(head(bgzf_signature_size));
    if (is_cut_within_signature(bytes_.view(), named_)) {
        throw Failure{Fault::usage, "its {} data is cut short", name_of(named_)};
    }
    if (compression_ != Compression::none) {
        expander_ = make_codec(compression_, true);
        unread_ = packed_ = bytes_.view();
        bytes_.resize(0);
        size_.reset();
    }
}

void Input::check_expansion(std::uint64_t expanded) const {
    constexpr std::uint64_t harmless = 256 << 20;
    constexpr std::uint64_t most_ratio = 250;
    if (compression_ != Compression::none && expanded > harmless && expanded / most_ratio > stored_) {
        throw Failure{Fault::usage,
                      "it expands more than {} times, to over {}; if that is meant, pipe it through {} -dc", most_ratio,
                      format_bytes(harmless), compression_ == Compression::zstd ? "zstd" : "gzip"};
    }
}

std::string_view Input::head(std::uint64_t size) {
    for (std::uint64_t held = bytes_.size(); held < size && held != size_; held = bytes_.size()) {
        bytes_.resize(std::min({size, held + read_block, size_.value_or(size)}));
        const std::uint64_t got = read_next(bytes_.data() + held, bytes_.size() - held);
        bytes_.resize(held + got);
        size_ = got == 0 ? held : size_;
    }
    return bytes_.view().substr(0, size);
}

std::uint64_t Input::read(char* to, std::uint64_t size) {
    std::uint64_t done = bytes_.view().copy(to, size, taken_);
    taken_ += done;
    for (std::uint64_t got = 1; done < size && got > 0; done += got) {
        got = read_next(to + done, size - done);
    }
    return done;
}

void Input::check_unchanged() const {
    if (start_ && file_.state() != state_) {
        throw Failure{Fault::failure, "it changed while it was sorted"};
    }
}

os::Mapping Input::map() {
    file_.seek(state_.size);
    return map_file(file_, state_.size);
}

std::optional<Bytes> Input::read_all(std::uint64_t limit, Progress& progress) {
    progress.begin("Reading", size_.value_or(0));
    while (!size_ && bytes_.size() <= limit) {
        progress.done = head(std::min(bytes_.size() + read_block, limit + 1)).size();
    }
    if (!size_ || *size_ > limit) {
        return std::nullopt;
    }
    if (is_plain_file()) {
        bytes_ = {};
        bytes_.resize(*size_);
        parallel_chunks(*size_, read_block, [&](std::uint64_t at, std::uint64_t end) {
            for (progress.done += end - at; at < end;) {
                const std::uint64_t got = read_at(bytes_.data() + at, end - at, at);
                if (got == 0) {
                    throw Failure{Fault::failure, "it shrank while it was read"};
                }
                at += got;
            }
        });
        // The result may replace the file, and must not leave out what was added meanwhile.
        if (char more = 0; read_at(&more, 1, *size_) > 0) {
            throw Failure{Fault::failure, "it grew while it was read"};
        }
        file_.seek(state_.size);
    }
    return std::move(bytes_);
}

}  // namespace clsort
