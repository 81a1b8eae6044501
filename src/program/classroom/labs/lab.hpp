#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "api/inspect.hpp"
#include "devices/measure/svg.hpp"

namespace clsort {

/// A value for programs, and its text for people.
struct Cell {
    std::variant<std::monostate, bool, std::uint64_t, double, std::string> value{};
    std::string text{};

    static Cell words(std::string_view text);
    static Cell count(std::uint64_t count);
    static Cell ms(double ms);
    static Cell factor(double factor);
    static Cell percent(double share);
};

/// One table of a lab.
struct Sheet {
    struct Column {
        const char* key;  ///< In JSON and CSV.
        const char* heading;
    };

    const char* key;
    std::string title;
    std::vector<Column> columns;
    std::string reading;  ///< How to read it.
    std::vector<std::vector<Cell>> rows{};
    std::string layout{};  ///< If not empty, people see this in place of the rows.
};

/// Where a lab puts its results as it goes.
struct Notebook {
    std::function<void(const Sheet&)> add;
    std::vector<svg::Picture> charts{};
    std::vector<std::string> faults{};

    /// Notes the fault, if there is one, and returns the cell that says so.
    Cell judge(std::string_view what, const std::optional<std::string>& fault);
};

/// What is not given suits the device.
struct LadderOptions {
    std::optional<std::uint64_t> size;
    std::optional<std::uint64_t> odd_even_size;
    std::optional<unsigned> repeats;
};

struct IntegrateOptions {
    std::string function;
    std::optional<std::uint64_t> steps;
    std::uint64_t iterations;
    std::optional<unsigned> local_size;
    std::optional<unsigned> repeats;
};

struct CoalesceOptions {
    std::optional<std::uint64_t> width;
    std::optional<std::uint64_t> height;
    std::optional<unsigned> local_size;
    std::optional<unsigned> repeats;
};

/// The names that IntegrateOptions::function takes, joined by commas.
std::string integrand_names();

void ladder_lab(clsort_sorter& sorter, const LadderOptions& options, Notebook& notebook);
void integrate_lab(Engine& engine, const IntegrateOptions& options, Notebook& notebook);
void coalesce_lab(Engine& engine, const CoalesceOptions& options, Notebook& notebook);

}  // namespace clsort
