#include "devices/report.hpp"

#include <fmt/format.h>

#include "api/inspect.hpp"
#include "cli/command.hpp"

namespace clsort {

Json facts_json(const DeviceFacts& facts) {
    return {{"name", facts.name},
            {"type", kind_name(facts.kind)},
            {"vendor", facts.vendor},
            {"driver", facts.driver},
            {"platform", facts.platform},
            {"version", facts.version},
            {"compute_units", facts.compute_units},
            {"max_work_group_size", facts.max_group},
            {"local_memory_bytes", facts.local_bytes},
            {"global_memory_bytes", facts.global_bytes},
            {"max_buffer_bytes", facts.max_buffer_bytes}};
}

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
        json["ran"] = notes.ran;
    }
    if (measurement.fault) {
        json["fault"] = *measurement.fault;
    }
    for (const auto& [kernel, ms] : notes.profile) {
        json["profile"].push_back({{"kernel", kernel}, {"ms", ms}});
    }
    if (notes.tally.tiles > 0) {
        json["tiles"] = notes.tally.tiles;
        json["repaired_tiles"] = notes.tally.repaired;
    }
    return json;
}

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print_json(const Json& json) {
    fmt::print("{}", json_text(json));
    note_json_printed();
}

std::string csv_cell(const std::string& text) {
    // A spreadsheet would take some first characters for the start of a formula.
    const bool formula = !text.empty() && (text.find_first_of("=+-@") == text.find_first_not_of(" \t\r\n") ||
                                           text.find_first_of("\t\r") == 0);
    if (!formula && text.find_first_of(",;\"\t\r\n") == std::string::npos) {
        return text;
    }
    std::string cell = formula ? "\"'" : "\"";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell + '"';
}

}  // namespace clsort
