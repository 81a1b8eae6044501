#include "lies.hpp"

#include <cstdlib>
#include <mutex>
#include <sstream>
#include <utility>

#include "shim.hpp"

namespace shim {
namespace {

struct Liar {
    std::mutex mutex;
    std::string kind, subject, detail;
    int launches = 0;  ///< Of the subject, so far.
    std::vector<Launch> log;

    Liar() {
        if (const char* text = std::getenv("CLSORT_SHIM_LIE")) {  // NOLINT(concurrency-mt-unsafe)
            read(text);
        }
    }

    void read(const std::string& text) {
        std::istringstream fields{text};
        for (std::string* field : {&kind, &subject, &detail}) {
            field->clear();
            std::getline(fields, *field, ':');
        }
        launches = 0;
    }
};

/// A program that was built from a corrupted source must not reach the user's cache.
[[maybe_unused]] const int cache_off = setenv("CLSORT_NO_CACHE", "1", 1);  // NOLINT(concurrency-mt-unsafe)

/// It is never destroyed, because drivers' threads may outlive the statics.
Liar& liar() {
    static auto* const one = new Liar;
    return *one;
}

}  // namespace

void lie(const std::string& text) {
    const std::lock_guard lock{liar().mutex};
    liar().read(text);
}

std::vector<Launch> take_launches() {
    const std::lock_guard lock{liar().mutex};
    return std::exchange(liar().log, {});
}

std::string corrupt(std::string source) {
    const std::lock_guard lock{liar().mutex};
    if (const auto at = source.find(liar().subject); liar().kind == "corrupt" && at != std::string::npos) {
        source.replace(at, liar().subject.size(), liar().detail);
    }
    return source;
}

void misreport(cl_device_info what, void* value) {
    const std::lock_guard lock{liar().mutex};
    if (liar().kind == "type" && what == CL_DEVICE_TYPE && value != nullptr) {
        *static_cast<cl_device_type*>(value) = std::stoi(liar().subject);
    }
}

cl_int judge_build(const char* options) {
    const std::lock_guard lock{liar().mutex};
    const bool refused = liar().kind == "build" && options != nullptr &&
                         std::string_view{options}.find(liar().subject) != std::string::npos;
    return refused ? std::stoi(liar().detail) : CL_SUCCESS;
}

LaunchVerdict judge_launch(cl_command_queue queue, cl_kernel kernel, const std::string& name) {
    Liar& self = liar();
    const std::lock_guard lock{self.mutex};
    if (self.log.size() < 1 << 16) {
        self.log.push_back({queue, kernel, name});
    }
    if (self.kind.empty() || !name.starts_with(self.subject)) {
        return {};
    }
    if (self.kind == "launch") {
        return {false, std::stoi(self.detail)};
    }
    return {self.kind == "drop" && (self.detail.empty() || self.launches++ == std::stoi(self.detail))};
}

}  // namespace shim
