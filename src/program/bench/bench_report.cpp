#include "bench/bench_report.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace clsort {

std::string case_name(const Case& each) {
    return fmt::format("{} {} {} {}{}{}", each.mode.name, each.type.name, each.distribution, format_count(each.size),
                       each.shape.empty() ? "" : " ", each.shape);
}

void print_table_head() {
    fmt::print("{:<44}{:>10}{:>9}{:>9}{:>8}  {:<9} {}\n", "case", "ms", "keys/s", "launches", "ratio", "result",
               "algorithm");
}

void print_table_rows(const Case& each) {
    for (const auto& [result, family, ratio] : each.rows) {
        fmt::print("{:<44}{:>10}{:>9}{:>9}{:>8}  {:<9} {}\n", case_name(each), format_ms(result.ms),
                   format_si(result.keys_per_second(each.size)),
                   result.notes.launches > 0 ? std::to_string(result.notes.launches) : "",
                   ratio ? fmt::format("{:.2f}", *ratio) : "", result.fault ? "WRONG" : "verified", result.name);
        std::string kernels;
        for (const auto& [kernel, ms] : result.notes.profile) {
            kernels += fmt::format(" {} {:.3f}", kernel, ms);
        }
        if (const auto [tiles, repaired] = result.notes.tally; tiles > 0) {
            kernels += fmt::format("; {} of {} tiles repaired", repaired, tiles);
        }
        if (!kernels.empty()) {
            fmt::print("   {}\n", kernels);
        }
    }
}

void print_comparisons(const std::vector<Case>& cases, const std::string& own_name) {
    fmt::print("\nA ratio is that row's time over {}'s. Whole sorts above {} keys are checked by order and checksum.\n",
               own_name, format_count(sweep_exact_limit));
    for (const Comparison& each : compare(cases)) {
        fmt::print("{}: geometric mean {:.2f}, from {:.2f} to {:.2f}, in {} case{}\n", each.family, each.geometric_mean,
                   each.least, each.greatest, each.cases, each.cases == 1 ? "" : "s");
    }
}

void print_csv_head(bool shapes) {
    fmt::print("mode,key_type,distribution,size,algorithm,verified,ms,keys_per_second,launches,ratio{}\n",
               shapes ? ",shape" : "");
}

void print_csv_rows(const Case& each, bool shapes) {
    for (const auto& [result, family, ratio] : each.rows) {
        fmt::print("{},{},{},{},{},{},{:.6f},{:.0f},{},{}{}\n", each.mode.name, each.type.name, each.distribution,
                   each.size, csv_cell(result.name), !result.fault, result.ms, result.keys_per_second(each.size),
                   result.notes.launches, ratio ? fmt::format("{:.4f}", *ratio) : "", shapes ? "," + each.shape : "");
    }
}

Json sweep_json(const std::string& device, const Sweep& sweep, const std::vector<Case>& cases) {
    Json listed = Json::array();
    for (const Case& each : cases) {
        Json results = Json::array();
        for (const Row& row : each.rows) {
            results.push_back(to_json(row.measurement, each.size));
            if (row.ratio) {
                results.back()["ratio"] = *row.ratio;
            }
        }
        listed.push_back({{"mode", each.mode.name},
                          {"key_type", each.type.name},
                          {"distribution", each.distribution},
                          {"size", each.size},
                          {"shape", each.shape},
                          {"check", each.exact ? "exact" : "checksum"},
                          {"results", results},
                          {"skipped", each.refusals}});
    }
    return {{"device", device},
            {"seed", sweep.seed},
            {"descending", sweep.descending},
            {"host_to_host", sweep.host_to_host},
            {"cases", listed}};
}

Plot sweep_plot(const std::string& device, const Sweep& sweep, const std::vector<Case>& cases) {
    Plot plot{device, "keys", "keys a second", {}};
    const bool types_vary = std::ranges::any_of(cases, [&](const Case& each) { return each.type != cases[0].type; });
    for (const Case& each : cases) {
        // What the whole sweep shares goes in the title, and what varies in the legend.
        std::string shared;
        std::string varied;
        (sweep.distributions.size() > 1 ? varied : shared) += fmt::format(" {}", each.distribution);
        (types_vary ? varied : shared) += fmt::format(" {}", each.type.name);
        (sweep.modes.size() > 1 ? varied : shared) += fmt::format(" {}", each.mode.name);
        (sweep.shapes.size() > 1 ? varied : shared) += each.shape.empty() ? "" : " " + each.shape;
        plot.title = fmt::format("{}{}{}", device, shared.empty() ? "" : ":", shared);
        for (const Row& row : each.rows) {
            const std::string name = (row.family.empty() ? "clsort " : "") + row.measurement.name + varied;
            auto series = std::find_if(plot.series.begin(), plot.series.end(),
                                       [&](const Series& other) { return other.name == name; });
            if (series == plot.series.end()) {
                series = plot.series.insert(series, {name, {}});
            }
            if (!row.measurement.fault) {
                series->points.push_back({static_cast<double>(each.size), row.measurement.keys_per_second(each.size)});
            }
        }
    }
    return plot;
}

}  // namespace clsort
