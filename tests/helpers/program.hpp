#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "helpers/rig.hpp"

namespace clsort::test {

struct Outcome {
    int status;
    std::string out;
    std::string err;
};

/// For a command that must not meet its time limit, however busy the machine is.
constexpr const char* no_time_limit = "--time-limit 86400";

/// Runs the built program as a user would, in an empty folder of its own.
class Program : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    /// A shell command line, in which `clsort` is the built program.
    [[nodiscard]] Outcome shell(const std::string& command) const;

    /// The standard output of a command that must succeed.
    [[nodiscard]] std::string output(const std::string& command) const;

    /// The same, with --json added.
    [[nodiscard]] nlohmann::json json(const std::string& command) const;

    /// Whether the command exits with this status, says this, and writes nothing else but the object that --json asks
    /// for.
    [[nodiscard]] testing::AssertionResult fails(const std::string& command, int status,
                                                 const std::string& message) const;

    [[nodiscard]] std::string read(const std::string& name) const;
    void write(const std::string& name, const std::string& contents) const;

    /// Writes a kernel file with the first `from` replaced, for --kernel-dir.
    void edit_kernel(const std::string& name, const std::string& from, const std::string& to) const;

    std::filesystem::path folder_;
};

}  // namespace clsort::test
