// Results as the XML that CI systems read.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>

#include "base/text.hpp"
#include "cli/flags.hpp"
#include "devices/measure/svg.hpp"
#include "files/io/output.hpp"
#include "terminal/terminal.hpp"

namespace clsort {

/// Does nothing without --junit.
class JunitReport {
public:
    JunitReport(const Arguments& arguments, const char* suite) : path_{arguments.get("junit")}, suite_{suite} {}

    /// An empty `failure` is a pass.
    void add(const std::string& name, double seconds, const std::string& failure, bool skipped = false) {
        ++tests_;
        failures_ += failure.empty() ? 0 : 1;
        const std::string pass = skipped ? "<skipped/>" : "";
        cases_ +=
            fmt::format("  <testcase classname=\"clsort.{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n", suite_,
                        svg::escape(name), seconds,
                        failure.empty() ? pass : fmt::format("<failure>{}</failure>", svg::escape(printable(failure))));
    }

    void write() const {
        if (path_) {
            Output output{*path_};
            output.write(
                fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                            "<testsuite name=\"clsort {}\" tests=\"{}\" failures=\"{}\">\n{}</testsuite>\n",
                            suite_, tests_, failures_, cases_));
            output.commit();
        }
    }

private:
    std::optional<std::string> path_;
    const char* suite_;
    unsigned tests_ = 0;
    unsigned failures_ = 0;
    std::string cases_;
};

}  // namespace clsort
