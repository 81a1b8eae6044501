// An exercise that a lecturer has written as a folder: exercise.json, starter.cl and solution.cl.
#include <filesystem>

#include "base/text.hpp"
#include "classroom/exercises/exercises.hpp"
#include "devices/report.hpp"
#include "files/io/encoding.hpp"
#include "files/io/input.hpp"
#include "os/path.hpp"

namespace clsort {
namespace {

std::uint32_t read_number(const Json& json, std::string_view name, std::uint32_t least, std::uint32_t most) {
    if (!json.is_number_unsigned() || json < least || json > most) {
        throw Failure{Fault::usage, "{} must be a whole number from {} to {}", quote(name), least, most};
    }
    return json;
}

void read_budget(const Json& json, Budget& budget) {
    for (const auto& item : json.items()) {
        if (item.key() == "vectors" || item.key() == "coalesced") {
            (item.key() == "vectors" ? budget.vectors : budget.coalesced) = item.value();
        } else {
            budget.most.*find_named(effort_measures, item.key(), "part of a budget").field =
                read_number(item.value(), item.key(), 0, 1 << 20);
        }
    }
}

std::vector<Assignment> assign_own(const std::vector<std::string>& outputs, const std::vector<std::int32_t>& keys) {
    const auto count = static_cast<std::uint32_t>(keys.size());
    Assignment assignment{{{"keys", keys, keys}}, {{"count", count}}, {count, 1}};
    for (const std::string& name : outputs) {
        const std::vector<std::int32_t> blank(count, unwritten);
        assignment.arrays.push_back({name, blank, blank, false});
    }
    return {assignment};
}

void read_description(const Json& json, Exercise& exercise) {
    if (!json.is_object()) {
        throw Failure{Fault::usage, "it must hold one object"};
    }
    std::vector<std::string> outputs;
    for (const auto& item : json.items()) {
        const std::string& field = item.key();
        if (field == "points") {
            exercise.points = read_number(item.value(), field, 0, 1000000);
        } else if (field == "key_bits") {
            exercise.key_bits = read_number(item.value(), field, 2, 32);
        } else if (field == "outputs") {
            outputs = item.value().get<std::vector<std::string>>();
        } else if (field == "budget") {
            read_budget(item.value(), exercise.budget);
        } else if (field == "counts" && !item.value().empty()) {
            exercise.counts.clear();
            for (const Json& count : item.value()) {
                exercise.counts.push_back(read_number(count, field, 1, 4096));
            }
        } else {
            throw Failure{Fault::usage, "{} is empty, or none of points, key_bits, outputs, budget and counts",
                          quote(field)};
        }
    }
    exercise.assign = [outputs](const std::vector<std::int32_t>& keys) { return assign_own(outputs, keys); };
}

Exercise read_own_exercise(const std::string& folder) {
    const std::filesystem::path path = std::filesystem::canonical(os::path_of(folder));
    Exercise exercise{.name = os::text_of(path.filename()), .counts = usual_counts(), .folder = os::text_of(path)};
    const std::string description = os::text_of(path / "exercise.json");
    const auto refuse = [&](const std::exception& error) {
        throw Failure{Fault::usage, "cannot use '{}': {}", description, error.what()};
    };
    try {
        read_description(Json::parse(read_source(description)), exercise);
    } catch (const Json::exception& error) {
        refuse(error);
    } catch (const Failure& error) {
        refuse(error);
    }
    exercise.starter = read_source(os::text_of(path / "starter.cl"));
    exercise.solution = read_source(os::text_of(path / "solution.cl"));
    return exercise;
}

}  // namespace

std::string read_source(const std::string& path) {
    constexpr std::uint64_t most_bytes = 1 << 20;
    Input input{path};
    const std::string_view bytes = input.head(most_bytes + 1);
    if (bytes.size() > most_bytes) {
        throw Failure{Fault::usage, "it has more than {}, so it is no kernel", format_bytes(most_bytes)};
    }
    const std::string encoding = name_encoding(bytes);
    return std::string{encoding == utf8 ? bytes : Converter{encoding, utf8}.convert(bytes, true)};
}

Exercise find_exercise(const std::string& name) {
    std::error_code absent;
    if (std::filesystem::exists(os::path_of(name) / "exercise.json", absent)) {
        return read_own_exercise(name);
    }
    return find_named(exercises(), name, "exercise");
}

}  // namespace clsort
