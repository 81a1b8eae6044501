#pragma once

#include <string>
#include <string_view>

#include "os/file.hpp"

namespace clsort::os {

/// What a name stands for when it is written: standard output for "-", a device or a pipe, or else a new file that
/// takes the name only in replace(), with the old one's permissions. If the name cannot be taken, replace() copies the
/// new file over the old one. What fails throws a std::system_error.
class Destination {
public:
    explicit Destination(const std::string& name);
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    ~Destination();

    void write(std::string_view bytes);

    /// If there is an old file, waits until the new one is on the disk.
    void secure() const;
    void replace();

    [[nodiscard]] bool is_terminal() const { return file_.is_terminal(); }
    [[nodiscard]] FileState state() const { return file_.state(); }

    /// The file that replace() replaces or makes, with links followed. Empty if what is written is seen at once.
    [[nodiscard]] const std::string& target() const { return target_; }

private:
    void open_replacement();
    void copy_over_target();

    std::string target_;
    std::string temporary_;  ///< The replacement's name, while it has one.
    bool overwrites_ = false;
    bool beside_target_ = true;  ///< Otherwise the target's folder takes no new file.
    File file_;
    std::uint64_t written_ = 0;
};

}  // namespace clsort::os
