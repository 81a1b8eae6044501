#pragma once

#include <nlohmann/json.hpp>

#include "api/inspect.hpp"
#include "devices/measure/trial.hpp"

namespace clsort {

using Json = nlohmann::ordered_json;

Json facts_json(const DeviceFacts& facts);

/// One entry of a report's `results`.
Json to_json(const Measurement& measurement, std::uint64_t count);

/// With a line end. Bytes from a driver that are not UTF-8 are replaced.
std::string json_text(const Json& json);
void print_json(const Json& json);

/// In quotes if it has a comma. No text of ours has a quote or a line end.
std::string csv_cell(const std::string& text);

}  // namespace clsort
