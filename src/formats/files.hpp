#pragma once

#include <string>
#include <string_view>

namespace clsort {

/// All of a file, or of standard input for "-".
std::string read_file(const std::string& path);

/// Writes to a file, or to standard output for "-". A regular file is replaced only by commit(), and
/// keeps its permissions, so a failure at any point leaves the old one whole.
class Output {
public:
    explicit Output(std::string path);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    void write(std::string_view bytes);
    void commit();

private:
    void send(std::string_view bytes);
    [[noreturn]] void fail() const;

    std::string name_;       ///< As the user gave it.
    std::string target_;     ///< With links followed.
    std::string temporary_;  ///< Empty when writing directly.
    int descriptor_ = -1;
    std::string pending_;
};

}  // namespace clsort
