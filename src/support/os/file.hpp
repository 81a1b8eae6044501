// Files. What fails throws a std::system_error, for the caller to put into words.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace clsort::os {

/// Two are equal if they are of one file, which was not written between them.
struct FileState {
    std::uint64_t volume = 0;
    std::uint64_t number = 0;
    std::uint64_t size = 0;
    std::int64_t written_ns = 0;
    bool regular = false;
    bool folder = false;

    bool operator==(const FileState&) const = default;
    [[nodiscard]] bool is_of_same_file(const FileState& other) const {
        return volume == other.volume && number == other.number;
    }
};

/// Nothing if there is no such file, or it cannot be reached.
std::optional<FileState> state_of(const std::string& path);

/// An open file, pipe or terminal.
class File {
public:
    File() = default;

    /// Takes over what the system opened, and throws if that failed.
    explicit File(int descriptor);
    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    /// "-" is standard input.
    static File to_read(const std::string& path);

    /// One that nothing else can open, and that goes when the process does, however it ends.
    static File temporary(const std::filesystem::path& folder);

    [[nodiscard]] FileState state() const;
    [[nodiscard]] bool is_terminal() const;

    /// Waits for some bytes, at `position` or else the next ones. Returns 0 only at the end.
    std::uint64_t read(void* to, std::uint64_t size, std::optional<std::uint64_t> position = {}) const;

    /// Throws if there are fewer.
    void read_exactly(void* to, std::uint64_t size, std::uint64_t position) const;

    /// If the reader of a pipe has gone, this ends the process without a word, as it does other filters.
    void write(std::string_view bytes) const;

    /// These two are for regular files.
    [[nodiscard]] std::uint64_t position() const;
    void seek(std::uint64_t position) const;

    /// Unlike the destructor, it reports a failure: network file systems tell of a full disk only here.
    void close();

    /// For the rest of this folder.
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    static bool close_descriptor(int descriptor);

    int descriptor_ = -1;
};

/// A file's bytes, which take memory only from when they are read until release(). If the file shrinks meanwhile, the
/// process says so and ends with the status 1.
class Mapping {
public:
    Mapping() = default;
    Mapping(const File& file, std::uint64_t size);

    [[nodiscard]] std::string_view view() const { return {memory_.get(), memory_.get_deleter().size}; }

    /// Spares the bytes that are `kept`, of which a read then brings in no others. Otherwise it may bring in 2 MiB.
    void release(std::string_view kept = {}) const;

    /// Releases these bytes if they are some Mapping's. Any others keep their contents.
    static void release_if_mapped(std::string_view bytes);

private:
    struct Unmap {
        std::uint64_t size;
        void operator()(char* memory) const;
    };

    std::unique_ptr<char, Unmap> memory_{nullptr, Unmap{0}};
};

/// Where temporary files go if the user names no folder. It may not exist.
std::filesystem::path temporary_folder();

/// Makes a folder of this user's own in that one, with a name that starts so. Empty if that fails.
std::filesystem::path make_private_folder(const std::string& prefix);

/// Where programs keep what they can make again. Empty if the user has no such folder.
std::filesystem::path user_cache_folder();

/// Whether the folder is this user's, and closed to all others.
bool is_private(const std::filesystem::path& folder);

bool may_read(const std::filesystem::path& path);
bool may_write_in(const std::filesystem::path& folder);

}  // namespace clsort::os
