#include "cli/report.hpp"

#include <fmt/core.h>

namespace clsort {

Json to_json(const Measurement& measurement, std::uint64_t count) {
    const TrialNotes& notes = measurement.notes;
    Json json{{"algorithm", measurement.name},
              {"verified", !measurement.fault},
              {"ms", measurement.ms},
              {"keys_per_second", measurement.keys_per_second(count)},
              {"launches", notes.launches},
              {"repeats", measurement.repeats},
              {"build_ms", notes.build_ms},
              {"upload_ms", notes.upload_ms},
              {"download_ms", notes.download_ms}};
    if (!notes.path.empty()) {
        json["path"] = notes.path;
    }
    if (measurement.fault) {
        json["fault"] = *measurement.fault;
    }
    for (const auto& [kernel, ms] : notes.profile) {
        json["profile"].push_back({{"kernel", kernel}, {"ms", ms}});
    }
    return json;
}

void print_json(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string format_ms(double ms) {
    int decimals = 4;
    for (double limit = 1; ms >= limit && decimals > 0; limit *= 10) {
        --decimals;
    }
    return fmt::format("{:.{}f}", ms, decimals);
}

}  // namespace clsort
