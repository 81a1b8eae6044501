// Numerical integration as a lesson in reduction. The kernels are in kernels/classroom/Integrate.cl.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/text.hpp"
#include "classroom/labs/lab.hpp"
#include "devices/measure/plot.hpp"
#include "devices/measure/trial.hpp"
#include "devices/workbench.hpp"

namespace clsort {
namespace {

template <double (*function)(double)>
double serial_mean(std::uint64_t steps) {
    const double width = 1 / static_cast<double>(steps);
    double sum = 0;
    for (std::uint64_t step = 0; step < steps; ++step) {
        sum += function((static_cast<double>(static_cast<std::int64_t>(step)) + 0.5) * width);
    }
    return sum * width;
}

double circle(double x) {
    return 4 / (1 + x * x);
}
double parabola(double x) {
    return x * x;
}
double hyperbola(double x) {
    return 1 / (1 + x);
}
double exponential(double x) {
    return std::exp(x);
}
double wave(double x) {
    return std::sin(std::numbers::pi * x);
}

/// A function on [0, 1], named as in the kernel file.
struct Integrand {
    std::string_view name;
    const char* formula;
    const char* answer;
    double exact;
    double curvature;  ///< No less than its second derivative, in size.
    double (*serial)(std::uint64_t steps);
};

constexpr std::array<Integrand, 5> integrands{{
    {"circle", "4 / (1 + x²)", "π", std::numbers::pi, 8, serial_mean<circle>},
    {"parabola", "x²", "1/3", 1.0 / 3, 2, serial_mean<parabola>},
    {"hyperbola", "1 / (1 + x)", "ln 2", std::numbers::ln2, 2, serial_mean<hyperbola>},
    {"exponential", "exp(x)", "e - 1", std::numbers::e - 1, 3, serial_mean<exponential>},
    {"wave", "sin(πx)", "2/π", 2 / std::numbers::pi, 10, serial_mean<wave>},
}};

enum class Sums { plain, kahan, wide, counting };

struct Form {
    const char* name;
    const char* kernel;
    const char* adder;
};

constexpr std::array<Form, 3> reduction_forms{{
    {"per-item", "per_item", "the host"},
    {"serial-in-group", "serial_in_group", "each group's first work-item"},
    {"tree", "tree", "each group, in halves"},
}};

/// One way to compute one integral.
struct Integral {
    const Integrand* function;
    const Form* form;
    Sums sums;
    std::uint64_t steps;
    std::uint64_t iterations;
    unsigned group;

    [[nodiscard]] bool per_item() const { return form == &reduction_forms.front(); }
    [[nodiscard]] std::uint64_t groups() const { return ceil_div(ceil_div(steps, iterations), group); }
    [[nodiscard]] std::uint64_t partial_sums() const { return groups() * (per_item() ? group : 1); }
};

struct Estimate {
    double value = 0;
    double ms = 0;
    std::optional<std::string> fault{};
};

/// What the midpoint rule and rounding can explain. A sum of `chain` numbers is rounded that many times.
std::optional<std::string> judge_error(const Integrand& function, double value, std::uint64_t steps, double chain,
                                       double precision) {
    const double bound =
        function.curvature / 24 / std::pow(static_cast<double>(steps), 2) + (chain + 64) * precision * function.exact;
    if (std::abs(value - function.exact) <= bound) {
        return std::nullopt;
    }
    return fmt::format("{} is further from {} than the {:.1e} that rounding and {} steps explain", value,
                       function.answer, bound, steps);
}

class Integrator {
public:
    explicit Integrator(Engine& engine) : bench_{engine} {}

    cl::Kernel kernel(const Integrand& function, const Form& form, Sums sums) {
        constexpr std::array macros{"FLOAT", "KAHAN", "DOUBLE", "COUNTING"};
        const std::string_view name = sums == Sums::counting ? integrands.front().name : function.name;
        return bench_.kernel("Integrate.cl",
                             fmt::format("-w -DFUNCTION={} -D{}", name, macros[static_cast<std::size_t>(sums)]),
                             form.kernel);
    }

    /// Without a time if `repeats` is 0.
    Estimate estimate(const Integral& integral, std::optional<unsigned> repeats) {
        const bool wide = integral.sums == Sums::wide;
        Estimate result;
        result.value =
            wide ? add_up<double>(integral, repeats, result.ms) : add_up<float>(integral, repeats, result.ms);
        result.value /= static_cast<double>(integral.steps);
        const std::uint64_t own = integral.sums == Sums::kahan ? 4 : std::min(integral.iterations, integral.steps);
        const double on_host = static_cast<double>(integral.partial_sums()) * (wide ? 1 : 0x1p-29);
        result.fault = judge_error(*integral.function, result.value, integral.steps,
                                   static_cast<double>(own + (integral.per_item() ? 0 : integral.group)) + on_host,
                                   wide ? 0x1p-53 : 0x1p-24);
        return result;
    }

    /// Whether this shape of launch adds every step exactly once.
    std::optional<std::string> count_steps(Integral integral) {
        integral.sums = Sums::counting;
        const std::uint64_t n = integral.steps;
        const std::uint64_t expected = n % 2 == 0 ? n / 2 * (n + 1) : (n + 1) / 2 * n;
        double untimed = 0;
        const auto found = add_up<std::uint64_t>(integral, 0, untimed);
        return found == expected
                   ? std::nullopt
                   : std::optional{fmt::format("it adds the numbers from 1 to {} as {}, not {}", n, found, expected)};
    }

    Workbench& bench() { return bench_; }

private:
    /// The time covers the launch, the download and the host's additions, which are in double.
    template <class Sum, class Total = std::conditional_t<std::is_integral_v<Sum>, Sum, double>>
    Total add_up(const Integral& integral, std::optional<unsigned> repeats, double& ms) {
        const cl::Kernel built = kernel(*integral.function, *integral.form, integral.sums);
        const cl::Buffer buffer = bench_.allocate(integral.partial_sums() * sizeof(Sum), "the partial sums");
        std::vector<Sum> sums(integral.partial_sums());
        Total total = 0;
        const auto run = [&] {
            bench_.launch(built, {{integral.groups() * integral.group}, {integral.group}}, buffer,
                          cl_ulong{integral.steps}, cl_ulong{integral.iterations},
                          cl::Local(integral.group * sizeof(Sum)));
            bench_.download(buffer, sums);
            total = std::accumulate(sums.begin(), sums.end(), Total{});
        };
        if (repeats == 0U) {
            run();
        } else {
            ms = time_runs([] {}, run, repeats).ms;
        }
        return total;
    }

    Workbench bench_;
};

Cell error_cell(const Integrand& function, double value) {
    const double error = std::abs(value - function.exact);
    return {error, fmt::format("{:.1e}", error)};
}

Cell value_cell(double value) {
    return {value, fmt::format("{:.10f}", value)};
}

void compare_forms(Integrator& integrator, Integral integral, std::optional<unsigned> repeats, Notebook& notebook) {
    const Integrand& function = *integral.function;
    Sheet sheet{
        "forms",
        fmt::format("{} as the integral of {} from 0 to 1: {} steps, {} for each work-item, groups of {}",
                    function.answer, function.formula, format_count(integral.steps), integral.iterations,
                    integral.group),
        {{"form", "form"},
         {"adder", "who adds the work-items' sums"},
         {"host_additions", "host adds"},
         {"ms", "ms"},
         {"speed_up", "speed-up"},
         {"value", "value"},
         {"error", "error"},
         {"verified", "result"}},
        "The serial form is a loop on one host thread, in double. In the others each work-item adds its own steps in "
        "float, and the time includes fetching and adding what the device leaves. Groups share their sums through "
        "local memory, behind a barrier. A tree needs log2(group) barriers, which are cheap on a GPU and dear on a "
        "CPU. Fewer --iterations make the differences larger."};
    BarChart chart{fmt::format("Four ways to add {} steps", format_count(integral.steps)), "milliseconds"};
    const auto add_row = [&](const char* name, const char* adder, std::uint64_t additions, const Estimate& result) {
        chart.bars.push_back({name, result.ms, fmt::format("{} ms", format_ms(result.ms))});
        sheet.rows.push_back({Cell::words(name), Cell::words(adder), Cell::count(additions), Cell::ms(result.ms),
                              Cell::factor(chart.bars.front().length / result.ms), value_cell(result.value),
                              error_cell(function, result.value), notebook.judge(name, result.fault)});
    };
    std::vector<Estimate> results;
    for (const Form& form : reduction_forms) {
        integral.form = &form;
        const auto miscount = integrator.count_steps(integral);
        Estimate& result = results.emplace_back(integrator.estimate(integral, repeats));
        result.fault = miscount ? miscount : result.fault;
    }
    Estimate serial;
    serial.ms = time_runs([] {}, [&] { serial.value = function.serial(integral.steps); }, repeats).ms;
    serial.fault = judge_error(function, serial.value, integral.steps, static_cast<double>(integral.steps), 0x1p-53);
    add_row("serial", "there are none", integral.steps, serial);
    for (std::size_t i = 0; i < results.size(); ++i) {
        integral.form = &reduction_forms[i];
        add_row(integral.form->name, integral.form->adder, integral.partial_sums(), results[i]);
    }
    notebook.add(sheet);
    notebook.charts.push_back(draw(chart));
}

void compare_precisions(Integrator& integrator, const Integral& tree, Notebook& notebook) {
    // A display's GPU stops a kernel that runs for seconds, so no work-item gets more steps than this.
    const std::uint64_t items = ceil_div(tree.steps, 1 << 22);
    const bool has_double = integrator.bench().facts().has_double;
    Sheet sheet{
        "precision",
        fmt::format("The error as the steps grow, shared among {}", counted(items, "work-item", "work-items")),
        {{"steps", "steps"},
         {"float_error", "float"},
         {"kahan_error", "Kahan float"},
         {"double_error", "double"},
         {"tree_error", "float, as a tree"},
         {"verified", "result"}},
        fmt::format("The midpoint rule's error falls with the square of the steps, until rounding takes over. A float "
                    "sum then gets worse: each addition rounds to the precision of a sum that keeps growing. Kahan's "
                    "sum carries that rounding forward. The tree of the first table is accurate too, because all its "
                    "sums are short.{}",
                    has_double ? "" : " This device has no double precision, so the host computed that column.")};
    Plot plot{fmt::format("The error in {}", tree.function->answer), "steps", "absolute error"};
    for (std::size_t column = 1; column + 1 < sheet.columns.size(); ++column) {
        plot.series.push_back({sheet.columns[column].heading});
    }
    for (std::uint64_t steps = 0; steps < tree.steps;) {
        steps = std::min(std::max<std::uint64_t>(4 * steps, 4), tree.steps);
        Integral few{tree.function, &reduction_forms.front(), Sums::plain, steps, ceil_div(steps, items), 1};
        Integral many = tree;
        many.steps = steps;
        std::vector<Estimate> results;
        for (const Sums sums : {Sums::plain, Sums::kahan, Sums::wide}) {
            few.sums = sums;
            results.push_back(sums != Sums::wide || has_double ? integrator.estimate(few, 0)
                                                               : Estimate{tree.function->serial(steps)});
        }
        results.push_back(integrator.estimate(many, 0));
        std::optional<std::string> fault = integrator.count_steps(many);
        std::vector row{Cell::count(steps)};
        for (std::size_t i = 0; i < results.size(); ++i) {
            row.push_back(error_cell(*tree.function, results[i].value));
            plot.series[i].points.push_back({static_cast<double>(steps), std::get<double>(row.back().value)});
            fault = fault ? fault : results[i].fault;
        }
        row.push_back(notebook.judge(fmt::format("a sum of {} steps", steps), fault));
        sheet.rows.push_back(row);
    }
    notebook.add(sheet);
    notebook.charts.push_back(draw(plot));
}

void compare_functions(Integrator& integrator, Integral tree, Notebook& notebook) {
    Sheet sheet{
        "functions",
        "Integrals from 0 to 1 with known answers, as a tree",
        {{"function", "--function"},
         {"formula", "formula"},
         {"answer", "answer"},
         {"value", "value"},
         {"error", "error"},
         {"verified", "result"}},
        "A result is verified if its error is within what the rule and rounding can explain. Rounding could hide a "
        "lost step, so each form also adds 1, 2, .. n in integers, and must get n(n + 1)/2."};
    for (const Integrand& function : integrands) {
        tree.function = &function;
        const Estimate result = integrator.estimate(tree, 0);
        sheet.rows.push_back({Cell::words(function.name), Cell::words(function.formula), Cell::words(function.answer),
                              value_cell(result.value), error_cell(function, result.value),
                              notebook.judge(function.name, result.fault)});
    }
    notebook.add(sheet);
}

}  // namespace

std::string integrand_names() {
    return list_names(integrands);
}

void integrate_lab(Engine& engine, const IntegrateOptions& options, Notebook& notebook) {
    const Integrand& function = find_named(integrands, options.function, "function");
    Integrator integrator{engine};
    std::vector<cl::Kernel> kernels;
    for (const Form& form : reduction_forms) {
        kernels.push_back(integrator.kernel(function, form, Sums::plain));
        kernels.push_back(integrator.kernel(function, form, Sums::counting));
    }
    const std::uint64_t usual_steps = engine.facts().kind == DeviceKind::cpu ? 1 << 24 : 1 << 26;
    const Integral tree{&function,          &reduction_forms.back(),
                        Sums::plain,        options.steps.value_or(engine.facts().simulated ? 1 << 12 : usual_steps),
                        options.iterations, integrator.bench().group_for(kernels, options.local_size, 256)};
    compare_forms(integrator, tree, engine.facts().simulated ? options.repeats.value_or(1) : options.repeats, notebook);
    compare_precisions(integrator, tree, notebook);
    compare_functions(integrator, tree, notebook);
}

}  // namespace clsort
