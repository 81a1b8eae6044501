#pragma once

#include "os/file.hpp"

namespace clsort::os {

/// A folder from make_private_folder(), which goes with all that it holds.
class PrivateFolder {
public:
    explicit PrivateFolder(const std::string& prefix) : path_{make_private_folder(prefix)} {}
    PrivateFolder(const PrivateFolder&) = delete;
    PrivateFolder& operator=(const PrivateFolder&) = delete;
    ~PrivateFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    /// Empty if it could not be made.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace clsort::os
