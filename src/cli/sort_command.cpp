// clsort sort
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <utility>

#include "cli/command.hpp"
#include "cli/key_sorter.hpp"
#include "cli/shared_flags.hpp"
#include "data/text.hpp"
#include "formats/binary.hpp"
#include "formats/table.hpp"

namespace clsort {
namespace {

struct Format {
    std::string_view name;
};
constexpr std::array<Format, 5> formats{{{"text"}, {"csv"}, {"tsv"}, {"npy"}, {"raw"}}};

/// The flags, checked before any file is read.
struct Job {
    std::string path;
    std::optional<std::string_view> format;
    TableOptions table;
    Method method;
    bool argsort;
    std::uint64_t top;
};

std::optional<char> read_delimiter(const Arguments& arguments) {
    const auto text = arguments.get("delimiter");
    if (!text) {
        return std::nullopt;
    }
    if (*text == "\\t" || lower(*text) == "tab") {
        return '\t';
    }
    if (text->size() != 1 || text->find_first_of("\"\r\n") != std::string::npos) {
        throw Error{Fault::usage,
                    "--delimiter takes one character other than a quote or line end, or the word tab, not {}",
                    quote(*text)};
    }
    return text->front();
}

Job read_job(const Arguments& arguments) {
    const std::vector<Method> methods = read_methods(arguments, "auto");
    if (methods.size() > 1 || arguments.all("column").size() > 1) {
        throw Error{Fault::usage, "sort takes one {}", methods.size() > 1 ? "algorithm" : "--column"};
    }
    if (const auto axis = arguments.get("axis"); axis && axis != "0" && axis != "-1") {
        throw Error{Fault::usage, "--axis takes 0 or -1, because arrays have one dimension here, not {}", quote(*axis)};
    }
    if (arguments.operands().empty() && isatty(STDIN_FILENO) != 0) {
        throw Error{Fault::usage, "name a file to sort, or - to type numbers"};
    }
    Job job{
        arguments.operands().empty() ? "-" : arguments.operands().front(),
        std::nullopt,
        {false, read_delimiter(arguments), arguments.get("column")},
        methods.front(),
        arguments.has("argsort"),
        arguments.has("top") ? parse_size(*arguments.get("top"), "--top") : std::numeric_limits<std::uint64_t>::max()};
    job.method.memory_limit = read_memory_limit(arguments);
    if (const auto format = arguments.get("format")) {
        job.format = find_named(formats, *format, "format").name;
    }
    if (const auto type = arguments.get("key-type")) {
        job.table.type = find_named(key_types, *type, "key type");
    }
    return job;
}

std::string_view guess_format(const Job& job, std::string_view bytes) {
    const std::string extension = lower(std::filesystem::path{job.path}.extension().string());
    if (is_npy(bytes) || extension == ".npy") {
        return "npy";
    }
    if (extension == ".tsv") {
        return "tsv";
    }
    if (extension == ".csv" || job.table.column || job.table.delimiter) {
        return "csv";
    }
    return extension == ".bin" || extension == ".raw" ? "raw" : "text";
}

BinaryArray read_array(const Job& job, std::string_view format, std::string_view bytes) {
    const auto type = job.table.type;
    if (format == "raw" && !type) {
        throw Error{Fault::usage, "raw keys need their type, from -k"};
    }
    BinaryArray array = format == "raw" ? read_raw(bytes, *type) : read_npy(bytes);
    if (type && *type != array.layout.type) {
        throw Error{Fault::usage, "it holds {} keys, but -k says {}", array.layout.type.name, type->name};
    }
    return array;
}

void sort_array(const Job& job, const KeySorter& sorter, BinaryArray array, Output& output) {
    const std::uint64_t count = std::min(job.top, array.keys.size());
    if (!job.argsort) {
        write_binary(array.layout, sorter.sorted(array.layout.type, std::move(array.keys)), count, output);
        return;
    }
    const std::vector<std::uint64_t> order = sorter.order(array.layout.type, std::move(array.keys));
    HostArray indices{count, i64.bytes};
    copy_bytes(indices.data(), order.data(), indices.bytes());
    write_binary({i64, false, array.layout.npy}, std::move(indices), count, output);
}

void sort_table(const Job& job, const KeySorter& sorter, Table table, Output& output) {
    std::vector<std::uint64_t> rows = sorter.order(table.type, std::move(table.keys));
    for (std::uint64_t& row : rows) {
        row = table.keyed[row];
    }
    rows.insert(rows.end(), table.missing.begin(), table.missing.end());
    rows.resize(std::min<std::uint64_t>(job.top, rows.size()));
    if (const std::size_t missing = table.missing.size(); missing > 0) {
        fmt::print(stderr, "{} {} an empty or NA cell, and {} last.\n", missing, missing == 1 ? "row has" : "rows have",
                   missing == 1 ? "goes" : "go");
    }
    if (!job.argsort) {
        write_rows(table, rows, output);
        return;
    }
    for (const std::uint64_t row : rows) {
        output.write(fmt::format("{}\n", row));
    }
}

int run(const Arguments& arguments) {
    Job job = read_job(arguments);
    std::string bytes = read_file(job.path);
    const std::string_view format = job.format ? *job.format : guess_format(job, bytes);
    job.table.delimited = format == "csv" || format == "tsv";
    if (!job.table.delimited && (job.table.column || job.table.delimiter)) {
        throw Error{Fault::usage, "--column and --delimiter are for CSV and TSV, and the format here is {}", format};
    }
    if (format == "tsv") {
        job.table.delimiter = job.table.delimiter.value_or('\t');
    }
    std::optional<BinaryArray> array;
    std::optional<Table> table;
    try {
        if (format == "npy" || format == "raw") {
            array = read_array(job, format, std::exchange(bytes, {}));
        } else {
            table = read_table(bytes, job.table);
        }
    } catch (const Error& error) {
        throw Error{error.fault(), "{}: {}", job.path == "-" ? "standard input" : job.path, error.what()};
    }

    const auto device = open_sorter(arguments, {job.method});
    const KeySorter sorter{device.get(), job.method, arguments.has("reverse-sort"), arguments.has("verify")};
    Output output{arguments.get("output").value_or("-")};
    if (array) {
        sort_array(job, sorter, std::move(*array), output);
    } else {
        sort_table(job, sorter, std::move(*table), output);
    }
    output.commit();
    if (sorter.verify) {
        fmt::print(stderr, "Verified against a scalar sort on the host.\n");
    }
    return 0;
}

}  // namespace

Command sort_command() {
    return {"sort", "[FILE|-]", "Sort a number a line, CSV rows by a column, or a .npy array.",
            with_device_flags({
                {'o', "output", "FILE",
                 "Write here, and not to standard output. It may be the input: it is replaced only by a whole result."},
                {'c', "column", "NAME|NUMBER", "The column of a CSV or TSV file to sort by. Numbers start at 1."},
                {'a', "algorithm", "A", list_names(algorithms) + ". Default: auto."},
                {'k', "key-type", "TYPE", list_names(key_types) + ". Default: from the numbers, or the .npy header."},
                {0, "format", "F", list_names(formats) + ". Default: from the content and the extension."},
                {0, "delimiter", "C", "What parts the cells: a character, or tab. Default: from the first rows."},
                {0, "argsort", "", "Write the indices that sort the input, from 0, instead of the data."},
                {0, "top", "K", "Write only the first K of the sorted order."},
                {0, "axis", "N", "The axis of a .npy array: 0 or -1."},
                {0, "device-memory", "SIZE",
                 "The most device memory to use, such as 512M. Larger data is sorted in pieces."},
                {0, "verify", "", "Check the result against a scalar sort before writing it."},
            }),
            run};
}

}  // namespace clsort
