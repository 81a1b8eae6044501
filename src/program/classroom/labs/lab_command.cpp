// clsort lab
#include "base/text.hpp"
#include "classroom/labs/lab_report.hpp"
#include "cli/command.hpp"
#include "devices/shared_flags.hpp"
#include "files/io/output.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

using Lab = std::function<void(clsort_sorter&, Notebook&)>;

int run_lab(std::string_view name, const Arguments& arguments, const Lab& lab) {
    const bool table = wants_table(arguments);
    std::optional<Output> plot;
    if (const auto path = arguments.get("plot")) {
        plot.emplace(*path);
    }
    const auto sorter = open_sorter(arguments);
    std::vector<Sheet> sheets;
    Notebook notebook{[&](const Sheet& sheet) {
        if (table) {
            fmt::print("{}{}", sheets.empty() ? fmt::format("Device: {}\n", describe_device(sorter.get())) : "",
                       sheet_text(sheet));
            std::fflush(stdout);
        }
        sheets.push_back(sheet);
    }};
    lab(*sorter, notebook);
    notebook.judge("the lab", sorter->engine().fences().take_fault());
    if (arguments.has("json")) {
        print_json({{"lab", name},
                    {"device", device_name(sorter.get())},
                    {"verified", notebook.faults.empty()},
                    {"tables", sheets_json(sheets)}});
    } else if (arguments.has("csv")) {
        fmt::print("{}", sheets_csv(sheets));
    }
    if (plot) {
        plot->write(svg::document(notebook.charts, device_name(sorter.get())));
        plot->commit();
    }
    for (const std::string& fault : notebook.faults) {
        tell(fmt::format("clsort: {}", fault));
    }
    return notebook.faults.empty() ? 0 : static_cast<int>(Fault::failure);
}

int run_ladder(const Arguments& arguments) {
    const LadderOptions options{read_count(arguments, "size", 2, 1 << 30),
                                read_count(arguments, "odd-even-size", 2, 1 << 19), read_repeats(arguments)};
    check_size({i32, options.size.value_or(0)}, 8);
    return run_lab("ladder", arguments,
                   [&](clsort_sorter& sorter, Notebook& notebook) { ladder_lab(sorter, options, notebook); });
}

int run_integrate(const Arguments& arguments) {
    const IntegrateOptions options{arguments.get("function").value_or("circle"),
                                   read_count(arguments, "steps", 1, 1ULL << 36),
                                   read_count(arguments, "iterations", 1, 1 << 22).value_or(32),
                                   read_local_size(arguments), read_repeats(arguments)};
    return run_lab("integrate", arguments, [&](clsort_sorter& sorter, Notebook& notebook) {
        integrate_lab(sorter.engine(), options, notebook);
    });
}

int run_coalesce(const Arguments& arguments) {
    const CoalesceOptions options{read_count(arguments, "width", 1, 1 << 15),
                                  read_count(arguments, "height", 1, 1 << 15), read_local_size(arguments),
                                  read_repeats(arguments)};
    return run_lab("coalesce", arguments, [&](clsort_sorter& sorter, Notebook& notebook) {
        coalesce_lab(sorter.engine(), options, notebook);
    });
}

std::vector<Flag> lab_flags(const std::vector<Flag>& own) {
    return join_flags({device_flags(),
                       own,
                       {repeat_flag(),
                        kernel_dir_flag(),
                        json_flag(),
                        csv_flag(),
                        {0, "plot", "FILE.svg", "Also draw the tables."}}});
}

}  // namespace

std::vector<Command> lab_commands() {
    const Flag local_size{0, "local-size", "N", "The work-group size. Default: 256."};
    return {
        {"lab ladder", "", "Time the steps from one host thread to the tuned sort.",
         lab_flags({{'s', "size", "N", "How many keys. Default: 2^20 on a CPU, and 2^22 elsewhere."},
                    {0, "odd-even-size", "N",
                     "The same for the quadratic sorts. Default: 2^14 on a CPU, and 2^16 elsewhere."}}),
         run_ladder},
        {"lab integrate", "", "Compare ways to add up an integral, for speed and for error.",
         lab_flags({{0, "function", "F", "{}. Default: circle, which gives pi.", integrand_names()},
                    {0, "steps", "N", "Steps of the midpoint rule. Default: 2^24 on a CPU, and 2^26 elsewhere."},
                    {0, "iterations", "N", "Steps for each work-item. Default: 32."},
                    local_size}),
         run_integrate},
        {"lab coalesce", "", "Show what the map from work-items to addresses costs.",
         lab_flags({{0, "width", "N", "The image's width. Default: 2048 on a CPU, and 4096 elsewhere."},
                    {0, "height", "N", "Its height, with the same default."},
                    local_size}),
         run_coalesce},
    };
}

}  // namespace clsort
