#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "data/embedded.hpp"
#include "data/error.hpp"
#include "runtime/opencl.hpp"

namespace clsort {

/// The files of kernels/.
std::span<const EmbeddedFile> embedded_kernels();

/// A program that did not compile. The message holds the build log.
class BuildFailure : public Error {
public:
    using Error::Error;
};

/// Builds kernel files for one device, each with given options once.
class Programs {
public:
    /// Files in `kernel_dir`, unless it is empty, stand in for the embedded ones of the same name.
    Programs(cl::Context context, cl::Device device, std::filesystem::path kernel_dir);

    /// The same kernel object each time. A build that failed is not tried again.
    cl::Kernel kernel(std::string_view file, const std::string& options, const char* name);

    [[nodiscard]] std::size_t kernels_built() const { return kernels_.size(); }
    [[nodiscard]] const std::filesystem::path& kernel_dir() const { return kernel_dir_; }

private:
    struct Source {
        std::string text;
        std::vector<std::string> origins;  ///< "file:line" for each of its lines.
    };

    [[nodiscard]] std::string read(const std::string& file) const;
    [[nodiscard]] Source expand(const std::string& file) const;
    const cl::Program& program(std::string_view file, const std::string& options);

    cl::Context context_;
    cl::Device device_;
    std::filesystem::path kernel_dir_;
    std::map<std::string, std::variant<cl::Program, BuildFailure>> built_;
    std::map<std::string, cl::Kernel> kernels_;
};

}  // namespace clsort
