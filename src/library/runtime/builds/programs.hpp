#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "model/device_facts.hpp"
#include "runtime/builds/program_cache.hpp"
#include "runtime/opencl.hpp"

namespace clsort {

/// The files of kernels/.
std::span<const EmbeddedFile> embedded_kernels();

/// Kernels that did not build, launch or give the right result. The message holds any build log.
class KernelFailure : public Failure {
public:
    using Failure::Failure;
};

/// Runs `work`, and takes any OpenCL error in it for a KernelFailure.
template <class Work>
auto blame_kernels(Work work) {
    try {
        return work();
    } catch (const cl::Error& error) {
        throw KernelFailure{Fault::failure, "{}", describe(error)};
    }
}

/// Builds kernel files for one device, each with given options once. Threads may share it, and build side by side.
class Programs {
public:
    /// Files in `kernel_dir`, unless it is empty, stand in for the embedded ones of the same name.
    Programs(cl::Context context, cl::Device device, DeviceFacts facts, std::filesystem::path kernel_dir);

    /// Builds it the first time.
    cl::Program program(std::string_view file, const std::string& options);

    /// The same kernel object each time.
    cl::Kernel kernel(std::string_view file, const std::string& options, const char* name);

    /// Adds a file, or stands in for one. It comes before any build, and before threads share this.
    void supply(const std::string& file, std::string text) { supplied_[file] = std::move(text); }

    [[nodiscard]] const cl::Context& context() const { return context_; }
    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    [[nodiscard]] const cl::Device& device() const { return device_; }
    [[nodiscard]] const std::filesystem::path& kernel_dir() const { return kernel_dir_; }

private:
    struct Source {
        std::string text;
        std::vector<std::string> origins;  ///< "file:line" for each of its lines.
    };

    [[nodiscard]] std::string read(const std::string& file) const;
    [[nodiscard]] Source expand(const std::string& file) const;
    [[nodiscard]] cl::Program build(std::string_view file, const std::string& options) const;
    [[nodiscard]] cl::Program compile(std::string_view file, const Source& source, const std::string& options) const;

    cl::Context context_;
    cl::Device device_;
    DeviceFacts facts_;
    std::filesystem::path kernel_dir_;
    std::map<std::string, std::string> supplied_;
    ProgramCache cache_;
    mutable std::mutex mutex_;  ///< For the two maps below.
    std::map<std::string, cl::Program> built_;
    std::map<std::string, cl::Kernel> kernels_;
};

}  // namespace clsort
