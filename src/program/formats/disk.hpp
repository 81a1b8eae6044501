// Files that hold what memory cannot.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace clsort {

/// What a sort may use.
struct Allowance {
    std::uint64_t memory = ~std::uint64_t{0};
    std::filesystem::path folder{};  ///< For temporary files.

    /// Refuses a job that needs more of the disk than is free.
    void check_disk(std::uint64_t needed) const;
};

/// Whether two states are of one file, which was not written between them.
bool is_same_version(const struct stat& a, const struct stat& b);

/// A file in this folder that has no name, or -1 where there can be none.
int open_unnamed(const std::filesystem::path& folder, int access, mode_t mode);

/// A file's bytes, which take memory only from when they are read until release().
class Mapping {
public:
    Mapping() = default;
    Mapping(int descriptor, std::uint64_t size);

    [[nodiscard]] std::string_view view() const { return {memory_.get(), memory_.get_deleter().size}; }
    void release() const;

private:
    struct Unmap {
        std::uint64_t size;
        void operator()(char* memory) const;
    };

    std::unique_ptr<char, Unmap> memory_{nullptr, Unmap{0}};
};

/// A file that nothing else can open, and that goes when the process does, however it ends.
class TemporaryFile {
public:
    explicit TemporaryFile(std::filesystem::path folder);
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    void append(std::string_view bytes);
    void read(std::uint64_t position, void* to, std::uint64_t size) const;

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] Mapping map() const { return {descriptor_, size_}; }

private:
    [[noreturn]] void fail(const char* what) const;

    std::filesystem::path folder_;
    int descriptor_;
    std::uint64_t size_ = 0;
};

}  // namespace clsort
