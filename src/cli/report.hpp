#pragma once

#include <nlohmann/json.hpp>

#include "measure/trial.hpp"

namespace clsort {

using Json = nlohmann::ordered_json;

/// One entry of a report's `results`.
Json to_json(const Measurement& measurement, std::uint64_t count);

/// Prints to standard output. Bytes from a driver that are not UTF-8 are replaced.
void print_json(const Json& json);

/// A time with about four significant digits and no exponent.
std::string format_ms(double ms);

}  // namespace clsort
