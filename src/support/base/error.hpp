#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace clsort {

/// What went wrong, numbered as the program's exit status.
enum class Fault { failure = 1, usage = 2, no_device = 3 };

/// An error whose message is written for the user.
class Failure : public std::runtime_error {
public:
    template <class... Args>
    Failure(Fault fault, fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error{fmt::format(format, std::forward<Args>(args)...)}, fault_{fault} {}

    [[nodiscard]] Fault fault() const { return fault_; }

private:
    Fault fault_;
};

/// The device failed, whatever the data.
class DeviceFailure : public Failure {
public:
    using Failure::Failure;
};

/// A sort that cannot be done as asked, though another algorithm or a smaller size might be.
class Refusal : public Failure {
public:
    using Failure::Failure;
};

class TooLittleMemory : public Refusal {
public:
    using Refusal::Refusal;
};

}  // namespace clsort
