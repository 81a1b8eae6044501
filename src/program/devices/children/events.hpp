// A child that runs kernels writes a line of JSON for each event. If it dies, its last lines say on what.
#pragma once

#include <cstdio>
#include <functional>
#include <vector>

#include "devices/report.hpp"
#include "os/child.hpp"

namespace clsort {

/// The child's side. What a kernel prints then goes to standard error.
class EventWriter {
public:
    /// The child ends itself after so many seconds, so that it does not spin on if its parent is killed.
    explicit EventWriter(unsigned seconds);

    void say(const Json& event) const;

    /// Runs `work`, and hands any error to the parent.
    void relay_errors(const std::function<void()>& work) const;

private:
    std::FILE* parent_;
};

/// The parent's side. It throws an error that the child has handed on.
std::vector<Json> read_events(const os::ChildEnd& end);

}  // namespace clsort
