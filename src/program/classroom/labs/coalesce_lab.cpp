// How the map from work-items to addresses decides speed. The kernels are in kernels/classroom/Coalesce.cl.
#include <algorithm>
#include <map>

#include "api/inspect.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classroom/labs/lab.hpp"
#include "devices/measure/plot.hpp"
#include "devices/measure/text_table.hpp"
#include "devices/measure/trial.hpp"
#include "devices/workbench.hpp"

namespace clsort {
namespace {

using Pixels = std::vector<std::int32_t>;

Pixels noise(std::uint64_t count) {
    Pixels pixels(count);
    for (std::uint64_t i = 0; i < count; ++i) {
        pixels[i] = static_cast<std::int32_t>(mix_bits(i) % 256);
    }
    return pixels;
}

Pixels convolve_on_host(const Pixels& image, const Pixels& weights, std::uint64_t width, std::uint64_t height) {
    Pixels result(width * height);
    parallel_ranges(height, 16, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t y = begin; y < end; ++y) {
            for (std::uint64_t tap = 0; tap < 9; ++tap) {
                const std::int32_t* row = &image[(y + tap / 3) * (width + 2) + tap % 3];
                for (std::uint64_t x = 0; x < width; ++x) {
                    result[y * width + x] += weights[tap] * row[x];
                }
            }
        }
    });
    return result;
}

/// An input and an output on the device, and the rows of a table that times kernels from the one to the other.
class Transfer {
public:
    Transfer(Workbench& bench, std::uint64_t count, std::optional<unsigned> repeats)
        : in{bench.allocate(count * sizeof(std::int32_t), "the image")},
          out{bench.allocate(count * sizeof(std::int32_t), "the image")},
          input{noise(count)},
          bench_{bench},
          repeats_{repeats} {
        bench.upload(input, in);
    }

    struct Result {
        double ms;
        double bytes_per_second;
        std::vector<Cell> row;
    };

    /// The row is `name`, and the columns of `timed_columns`.
    Result time(const Cell& name, const std::function<void()>& launch, const Pixels& expected, Notebook& notebook) {
        Pixels found(expected.size(), -(1 << 30));
        bench_.upload(found, out);
        const auto run = [&] {
            launch();
            bench_.wait();
        };
        const double ms = time_runs([] {}, run, repeats_).ms;
        first_ms_ = first_ms_.value_or(ms);
        bench_.download(out, found);
        std::optional<std::string> fault;
        if (const auto [right, wrong] = std::ranges::mismatch(expected, found); right != expected.end()) {
            fault = fmt::format("element {} is {}, not {}", right - expected.begin(), *wrong, *right);
        }
        const double rate = 2 * sizeof(std::int32_t) * static_cast<double>(expected.size()) / ms * 1e3;
        return {ms,
                rate,
                {name,
                 Cell::ms(ms),
                 {rate, format_si(rate) + "B/s"},
                 Cell::factor(ms / *first_ms_),
                 notebook.judge(name.text, fault)}};
    }

    const cl::Buffer in;
    const cl::Buffer out;
    const Pixels input;

private:
    Workbench& bench_;
    std::optional<unsigned> repeats_;
    std::optional<double> first_ms_;
};

std::vector<Sheet::Column> timed_columns(Sheet::Column first) {
    return {first, {"ms", "ms"}, {"bytes_per_second", "rate"}, {"slowdown", "slowdown"}, {"verified", "result"}};
}

void compare_mappings(Workbench& bench, const CoalesceOptions& options, unsigned group, Notebook& notebook) {
    const std::uint64_t side = bench.facts().kind == DeviceKind::cpu ? 2048 : 4096;
    const std::uint64_t width = options.width.value_or(side);
    const std::uint64_t height = options.height.value_or(side);
    Transfer images{bench, (width + 2) * (height + 2), options.repeats};
    // No two weights are alike, so a filter that is turned or mirrored fails the check.
    const Pixels weights{1, -2, 3, -4, 9, 5, -6, 7, -8};
    const cl::Buffer filter = bench.allocate(weights.size() * sizeof(std::int32_t), "the filter");
    bench.upload(weights, filter);
    const Pixels expected = convolve_on_host(images.input, weights, width, height);

    Sheet sheet{
        "convolution", fmt::format("A 3 x 3 convolution of {} x {} pixels, in groups of {} x 1", width, height, group),
        timed_columns({"mapping", "work-items"}),
        fmt::format("Both kernels do the same arithmetic on the same row-major image. Along rows, neighbouring "
                    "work-items touch neighbouring pixels; along columns they are a row, {}, apart. The rate counts "
                    "each pixel as read once and written once.",
                    format_bytes(width * sizeof(std::int32_t)))};
    BarChart chart{fmt::format("A convolution of {} x {} pixels", width, height), "milliseconds"};
    for (const bool rows : {true, false}) {
        const cl::Kernel kernel = bench.kernel("Coalesce.cl", "", rows ? "along_rows" : "along_columns");
        const Range range{{ceil_div(rows ? width : height, group) * group, rows ? height : width}, {group, 1}};
        const auto launch = [&] {
            bench.launch(kernel, range, images.in, images.out, filter, static_cast<cl_uint>(width),
                         static_cast<cl_uint>(height));
        };
        const Cell name = Cell::words(rows ? "along rows" : "along columns");
        const Transfer::Result result = images.time(name, launch, expected, notebook);
        sheet.rows.push_back(result.row);
        chart.bars.push_back({name.text, result.ms, fmt::format("{} ms", format_ms(result.ms))});
    }
    notebook.add(sheet);
    notebook.charts.push_back(draw(chart));
}

void sweep_strides(Workbench& bench, std::optional<unsigned> repeats, unsigned group, Notebook& notebook) {
    // More than the last cache holds, where the device has the room.
    cl_uint bits = bench.facts().kind == DeviceKind::cpu ? 23 : 25;
    while (bits > 10 && std::uint64_t{4} << bits > bench.largest_array()) {
        --bits;
    }
    const std::uint32_t count = 1U << bits;
    Transfer arrays{bench, count, repeats};
    Sheet sheet{
        "strides", fmt::format("A copy of {} words, with neighbouring work-items a stride apart", format_count(count)),
        timed_columns({"stride", "stride"}),
        "Every row moves the same words. Memory moves whole lines, so each doubling of the stride wastes more of "
        "each line, until a work-item has one to itself. Beyond that, pages and caches decide."};
    Series line{"copy"};
    const cl::Kernel kernel = bench.kernel("Coalesce.cl", "", "strided");
    for (cl_uint stride_bits = 0; stride_bits <= 8; ++stride_bits) {
        const std::uint32_t stride = 1U << stride_bits;
        Pixels expected = arrays.input;
        for (std::uint32_t index = 0; index < count; ++index) {
            expected[index] +=
                static_cast<std::int32_t>((index & (stride - 1)) * (count >> stride_bits) + (index >> stride_bits));
        }
        const auto launch = [&] {
            bench.launch(kernel, covering(count, group), arrays.in, arrays.out, bits, stride_bits);
        };
        const Transfer::Result result =
            arrays.time({std::uint64_t{stride}, fmt::format("stride {}", stride)}, launch, expected, notebook);
        sheet.rows.push_back(result.row);
        sheet.rows.back().front() = Cell::count(stride);
        line.points.push_back({static_cast<double>(stride), result.bytes_per_second});
    }
    notebook.add(sheet);
    notebook.charts.push_back(
        draw(Plot{"The cost of a stride", "words between neighbouring work-items", "bytes a second", {line}}));
}

using Ids = std::array<std::uint32_t, 3>;

/// Where each work-item of a launch wrote, in row-major and in column-major order. A depth of 1 launches in two
/// dimensions.
std::map<Ids, std::array<std::uint32_t, 2>> find_addresses(Workbench& bench, Ids size) {
    const auto [width, height, depth] = size;
    std::vector<Ids> written(std::size_t{width} * height * depth, size);
    std::array<cl::Buffer, 2> buffers;
    for (cl::Buffer& buffer : buffers) {
        buffer = bench.allocate(written.size() * sizeof(Ids), "the map");
        bench.upload(written, buffer);
    }
    bench.launch(bench.kernel("Coalesce.cl", "", "addresses"),
                 depth > 1 ? Range{{width, height, depth}, {1, 1, 1}} : Range{{width, height}, {1, 1}}, buffers[0],
                 buffers[1]);
    std::map<Ids, std::array<std::uint32_t, 2>> addresses;
    for (std::size_t order = 0; order < 2; ++order) {
        bench.download(buffers[order], written);
        for (std::uint32_t address = 0; address < written.size(); ++address) {
            addresses[written[address]][order] = address;
        }
    }
    return addresses;
}

/// The two orders side by side, with x across.
std::string address_grids(std::map<Ids, std::array<std::uint32_t, 2>> addresses, Ids size) {
    const auto [width, height, depth] = size;
    TextTable table;
    for (const char* heading : {"row-major", "    column-major"}) {
        table.add_number(heading);
        for (std::uint32_t x = 0; x < width; ++x) {
            table.add_number(fmt::format("x={}", x));
        }
    }
    for (std::uint32_t line = 0; line < height * depth; ++line) {
        table.start_row();
        for (std::size_t order = 0; order < 2; ++order) {
            table.add_number(
                fmt::format("{}y={}", depth > 1 ? fmt::format("z={} ", line / height) : "", line % height));
            for (std::uint32_t x = 0; x < width; ++x) {
                table.add_number(std::to_string(addresses[{x, line % height, line / height}][order]));
            }
        }
    }
    return table.text();
}

/// A row-major image with the ids of each pixel's work-item, as both languages write them.
void name_work_items(Workbench& bench, Notebook& notebook) {
    constexpr Ids size{4, 3, 1};
    Sheet sheet{"opencl_and_sycl",
                "The work-item of each pixel of a row-major image, 4 wide and 3 high",
                {{"address", ""}, {"opencl_id", ""}, {"sycl_id", ""}},
                "In OpenCL, work-items that run together differ in their first id, as in (x, y). SYCL follows C++, "
                "where the last index of image[y][x] is the one whose neighbours touch, so its work-items differ in "
                "their last id. A SYCL compiler therefore reverses the dimensions on the way to OpenCL: range{3, 4} "
                "is the global size {4, 3}, and id[1] is get_global_id(0). A port that keeps the order of the ids "
                "turns 'along rows' into 'along columns'."};
    std::array<std::array<std::string, 2>, size[0] * size[1]> names;
    for (const auto& [id, addresses] : find_addresses(bench, size)) {
        names.at(addresses[0]) = {fmt::format("({}, {})", id[0], id[1]), fmt::format("[{}][{}]", id[1], id[0])};
    }
    TextTable table{{"addresses", "OpenCL", "", "", "", "", "SYCL"}};
    for (std::uint32_t first = 0; first < names.size(); first += size[0]) {
        table.start_row();
        table.add_words(fmt::format("{} to {}", first, first + size[0] - 1));
        for (const std::size_t language : {0, 1}) {
            for (std::uint32_t address = first; address < first + size[0]; ++address) {
                table.add_words(names[address][language]);
            }
            table.add_words("  ");
        }
    }
    for (std::uint32_t address = 0; address < names.size(); ++address) {
        sheet.rows.push_back({Cell::count(address), Cell::words(names[address][0]), Cell::words(names[address][1])});
    }
    sheet.layout = table.text();
    notebook.add(sheet);
}

void map_addresses(Workbench& bench, Ids size, const char* key, const char* reading, Notebook& notebook) {
    const auto [width, height, depth] = size;
    auto addresses = find_addresses(bench, size);
    Sheet sheet{key,
                fmt::format("The address of each work-item in a launch of {} x {}{}", width, height,
                            depth > 1 ? fmt::format(" x {}", depth) : ""),
                {{"x", ""}, {"y", ""}, {"z", ""}, {"row_major", ""}, {"column_major", ""}, {"verified", ""}},
                reading,
                {},
                address_grids(addresses, size)};
    for (std::uint32_t address = 0; address < width * height * depth; ++address) {
        const std::uint32_t x = address % width;
        const std::uint32_t y = address / width % height;
        const std::uint32_t z = address / width / height;
        const std::array found = addresses[{x, y, z}];
        std::optional<std::string> fault;
        if (found != std::array{address, z + depth * (y + height * x)}) {
            fault = fmt::format("work-item ({}, {}, {}) is misplaced", x, y, z);
        }
        sheet.rows.push_back({Cell::count(x), Cell::count(y), Cell::count(z), Cell::count(found[0]),
                              Cell::count(found[1]), notebook.judge("the map of addresses", fault)});
    }
    notebook.add(sheet);
}

}  // namespace

void coalesce_lab(Engine& engine, const CoalesceOptions& options, Notebook& notebook) {
    Workbench bench{engine};
    std::vector<cl::Kernel> kernels;
    for (const char* name : {"along_rows", "along_columns", "strided"}) {
        kernels.push_back(bench.kernel("Coalesce.cl", "", name));
    }
    const unsigned group = bench.group_for(kernels, options.local_size, 256);
    compare_mappings(bench, options, group, notebook);
    sweep_strides(bench, options.repeats, group, notebook);
    map_addresses(bench, {4, 3, 1}, "addresses_2d",
                  "Row-major is y * width + x, as in C; column-major is x * height + y, as in Fortran. Work-items that "
                  "run together differ in x, so read along a line: only row-major gives them neighbouring addresses.",
                  notebook);
    map_addresses(bench, {4, 3, 2}, "addresses_3d",
                  "Row-major is (z * height + y) * width + x; column-major is (x * height + y) * depth + z.", notebook);
    name_work_items(bench, notebook);
}

}  // namespace clsort
