#include "runtime/builds/programs.hpp"

#include <algorithm>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>

#include "base/error_hints.hpp"
#include "base/text.hpp"
#include "os/path.hpp"
#include "os/signals.hpp"
#include "runtime/devices.hpp"

namespace clsort {
namespace {

std::string build_log(const cl::Program& program, const cl::Device& device, const std::vector<std::string>& origins) {
    std::string log;
    try {
        log = trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    } catch (const cl::Error& error) {
        return fmt::format("There is no log: {}", describe(error));
    }
    // NVIDIA's log ignores #line.
    constexpr std::string_view whole = "<kernel>:";
    for (auto at = log.find(whole); at != npos; at = log.find(whole, at + 1)) {
        const std::size_t digits = at + whole.size();
        const std::size_t end = log.find(':', digits);
        if (const auto line = parse_unsigned(log.substr(digits, end - digits)); line && *line - 1 < origins.size()) {
            log.replace(at, end - at, origins[*line - 1]);
        }
    }
    return log;
}

/// Of a program that was built for one device of its context. Empty if the driver gives none.
ProgramCache::Binary binary_of(const cl::Program& program) {
    try {
        auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
        std::erase(binaries, ProgramCache::Binary{});
        return binaries.size() == 1 ? binaries.front() : ProgramCache::Binary{};
    } catch (const cl::Error&) {
        return {};
    }
}

}  // namespace

Programs::Programs(cl::Context context, cl::Device device, DeviceFacts facts, std::filesystem::path kernel_dir)
    : context_{std::move(context)},
      device_{std::move(device)},
      facts_{std::move(facts)},
      kernel_dir_{std::move(kernel_dir)},
      cache_{kernel_dir_.empty() ? ProgramCache::for_device(facts_) : ProgramCache{}} {
    const auto replaced = [&](const EmbeddedFile& file) {
        std::error_code unreadable;
        return std::filesystem::exists(kernel_dir_ / file.name, unreadable);
    };
    const auto files = embedded_kernels();
    if (!kernel_dir_.empty() && std::none_of(files.begin(), files.end(), replaced)) {
        throw Failure{Fault::usage, "'{}' is not a folder with kernel files, such as BitonicSort.cl",
                      os::text_of(kernel_dir_)};
    }
}

std::string Programs::read(const std::string& file) const {
    if (supplied_.contains(file)) {
        return supplied_.at(file);
    }
    if (const auto path = kernel_dir_ / file; !kernel_dir_.empty() && std::filesystem::exists(path)) {
        const std::ifstream stream{path, std::ios::binary};
        if (!stream || std::filesystem::is_directory(path)) {
            throw Failure{Fault::failure, "cannot read '{}'", os::text_of(path)};
        }
        std::ostringstream contents;
        contents << stream.rdbuf();
        return contents.str();
    }
    for (const EmbeddedFile& embedded : embedded_kernels()) {
        if (embedded.name == file) {
            return std::string{embedded.text};
        }
    }
    throw Failure{Fault::failure, "there is no kernel file {}", quote(file)};
}

// Each `#include "file"` is replaced by the file the first time, and dropped after that. Drivers then
// need no include path, and their caches see every change. #line keeps build logs pointing at the files.
Programs::Source Programs::expand(const std::string& file) const {
    Source source;
    std::set<std::string> seen;
    const std::function<void(const std::string&)> append = [&](const std::string& name) {
        if (!seen.insert(name).second) {
            return;
        }
        std::size_t number = 0;
        const auto add = [&](const std::string& line) {
            source.text.append(line).push_back('\n');
            source.origins.push_back(fmt::format("{}:{}", name, number));
        };
        add(fmt::format("#line 1 \"{}\"", name));
        const std::string text = read(name);
        std::istringstream lines{text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text};
        for (std::string line; std::getline(lines, line);) {
            ++number;
            if (line.starts_with("#include \"")) {
                append(split(line, "\"").at(1));
                line = fmt::format("#line {} \"{}\"", number + 1, name);
            }
            add(line);
        }
    };
    append(file);
    return source;
}

cl::Program Programs::build(std::string_view file, const std::string& options) const {
    // PoCL's compiler would end the process.
    if (const std::string trouble = facts_.compiles_natively ? pocl_cache_trouble() : ""; !trouble.empty()) {
        throw DeviceFailure{Fault::failure,
                            "{}, and PoCL builds its kernels there. POCL_CACHE_DIR names another folder", trouble};
    }
    const Source source = expand(std::string{file});
    const std::string all_options = options + driver_options(facts_);
    if (!cache_.is_on() || !supplied_.empty()) {
        return compile(file, source, all_options);
    }
    const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", facts_.platform, facts_.name, facts_.version,
                                        facts_.driver, facts_.vector_width, all_options, source.text);
    if (ProgramCache::Binary binary = cache_.find(key); !binary.empty()) {
        try {
            const cl::Program program{context_, {device_}, {std::move(binary)}};
            if (clBuildProgram(program(), 1, &device_(), all_options.c_str(), nullptr, nullptr) == CL_SUCCESS) {
                return program;
            }
        } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch): the source serves as well.
        }
    }
    const cl::Program program = compile(file, source, all_options);
    cache_.store(key, binary_of(program));
    return program;
}

cl::Program Programs::compile(std::string_view file, const Source& source, const std::string& options) const {
    // On Ctrl-C, LLVM's handler deletes the files of the build under way, which then fails like one of bad source.
    // So a build has failed only if it does so again with Ctrl-C held off.
    constexpr int most_attempts = 3;
    for (int attempt = 1;; ++attempt) {
        const os::InterruptsHeld held{attempt > 1};
        cl::Program program{context_, source.text};
        // The C call, because CLHPP's loses the status if the driver then has no log to give.
        const cl::Error outcome{clBuildProgram(program(), 1, &device_(), options.c_str(), nullptr, nullptr),
                                "clBuildProgram"};
        if (outcome.err() == CL_SUCCESS) {
            return program;
        }
        if (outcome.err() != CL_BUILD_PROGRAM_FAILURE || attempt == most_attempts || !kernel_dir_.empty() ||
            !supplied_.empty()) {
            throw KernelFailure{Fault::failure, "{} did not compile: {}\n{}", file, describe(outcome),
                                build_log(program, device_, source.origins)};
        }
    }
}

cl::Program Programs::program(std::string_view file, const std::string& options) {
    const std::string id = fmt::format("{} {}", file, options);
    std::unique_lock lock{mutex_};
    if (!built_.contains(id)) {
        lock.unlock();
        cl::Program fresh = build(file, options);
        lock.lock();
        built_.emplace(id, std::move(fresh));
    }
    return built_.at(id);
}

cl::Kernel Programs::kernel(std::string_view file, const std::string& options, const char* name) {
    const std::string id = fmt::format("{} {} {}", name, file, options);
    if (const std::lock_guard lock{mutex_}; kernels_.contains(id)) {
        return kernels_.at(id);
    }
    const cl::Program built = program(file, options);
    try {
        const cl::Kernel kernel{built, name};
        const std::lock_guard lock{mutex_};
        return kernels_.emplace(id, kernel).first->second;
    } catch (const cl::Error& error) {
        throw KernelFailure{Fault::failure, "cannot load the kernel {} from {}: {}", name, file, describe(error)};
    }
}

}  // namespace clsort
