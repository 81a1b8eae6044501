#include "cli/sort_flags.hpp"

#include <unistd.h>

#include <array>

#include "cli/shared_flags.hpp"
#include "data/text.hpp"

namespace clsort {
namespace {

struct Format {
    std::string_view name;
};
constexpr std::array<Format, 5> formats{{{"text"}, {"csv"}, {"tsv"}, {"npy"}, {"raw"}}};

struct Mark {
    std::string_view name;
    char mark;
};
constexpr std::array<Mark, 2> marks{{{"point", '.'}, {"comma", ','}}};

char read_delimiter(const std::string& text) {
    if (text == "\\t" || lower(text) == "tab") {
        return '\t';
    }
    if (lower(text) == "blanks") {
        return blanks;
    }
    if (text.size() != 1 || text.find_first_of("\"\r\n") != std::string::npos) {
        throw Error{Fault::usage,
                    "--delimiter takes one character other than a quote or line end, or the word tab or blanks, not {}",
                    quote(text)};
    }
    return text.front();
}

std::int64_t read_axis(const std::string& text) {
    const bool negative = text.starts_with('-');
    const auto size = parse_unsigned(std::string_view{text}.substr(negative ? 1 : 0));
    if (!size || *size > 1000) {
        throw Error{Fault::usage, "--axis takes a number such as 0 for the first axis or -1 for the last, not {}",
                    quote(text)};
    }
    return (negative ? -1 : 1) * static_cast<std::int64_t>(*size);
}

TableOptions read_table_options(const Arguments& arguments) {
    TableOptions options;
    options.columns = arguments.all("column");
    if (const auto text = arguments.get("delimiter")) {
        options.delimiter = read_delimiter(*text);
    }
    if (const auto text = arguments.get("key-type")) {
        options.type = find_named(key_types, *text, "key type");
    }
    if (const auto text = arguments.get("decimal")) {
        options.decimal_mark =
            text == "." || text == "," ? text->front() : find_named(marks, *text, "decimal mark").mark;
    }
    if (const auto text = arguments.get("date-order")) {
        options.dates.order = find_named(date_orders, *text, "date order").order;
    }
    if (const auto year = arguments.number("first-year", 1000, 9900)) {
        options.dates.first_year = static_cast<int>(*year);
    }
    if (const auto text = arguments.get("zone")) {
        options.dates.zone = parse_zone(*text);
        if (!options.dates.zone) {
            throw Error{Fault::usage, "--zone takes UTC or an offset from it, such as +02:00, not {}", quote(*text)};
        }
    }
    options.header_lines = arguments.number("header-lines", 0, 1'000'000);
    options.footer_lines = arguments.number("footer-lines", 0, 1'000'000);
    return options;
}

}  // namespace

std::vector<Flag> sort_flags() {
    return join_flags(
        {device_flags(),
         {
             reverse_flag(),
             {'o', "output", "FILE",
              "Write here, and not to standard output. It may be the input: it is replaced only by a whole result."},
             {'c', "column", "NAME|NUMBER", "The column to sort by. Numbers start at 1. Further ones break ties."},
             {'a', "algorithm", "A", "{}. Default: auto.", list_names(algorithms)},
             {'k', "key-type", "TYPE", "{}. Default: from the numbers, or the .npy header.", list_names(key_types)},
             {0, "format", "F", "{}. Default: from the content and the extension.", list_names(formats)},
             {0, "argsort", "", "Write the indices that sort the input, from 0, instead of the data."},
             {0, "top", "K", "Write only the first K of the sorted order."},
             {0, "axis", "N", "The axis of a .npy array to sort along. Default: -1, the last."},
             {0, "verify", "", "Check the result against a scalar sort before writing it."},
             {0, "device-memory", "SIZE",
              "The most device memory to use, such as 512M. Larger data is sorted in pieces."},
             {0, "delimiter", "C", "What parts the cells: a character, tab, or blanks. Default: from the first rows."},
             {0, "decimal", "MARK", "The decimal mark: {}. Default: from the numbers.", list_names(marks)},
             {0, "date-order", "ORDER", "How to read 03/04/2020: {}. Default: from the dates.",
              list_names(date_orders)},
             {0, "first-year", "YEAR", "The earliest year that two digits can mean. Default: 1969."},
             {0, "zone", "OFFSET", "The zone of times that name none, where others do: UTC, or such as +02:00."},
             {0, "header-lines", "N", "Keep the first N lines first. Default: the titles and the header."},
             {0, "footer-lines", "N", "Keep the last N lines last. Default: a row of totals."},
         }});
}

SortJob read_sort_job(const Arguments& arguments) {
    const Method method = read_one_method(arguments, "auto");
    if (arguments.operands().empty() && isatty(STDIN_FILENO) != 0) {
        throw Error{Fault::usage, "name a file to sort, or - to type numbers"};
    }
    SortJob job{arguments.operands().empty() ? "-" : arguments.operands().front(),
                std::nullopt,
                read_table_options(arguments),
                {arguments.has("reverse-sort"), arguments.has("argsort")},
                method,
                read_axis(arguments.get("axis").value_or("-1"))};
    job.method.memory_limit = read_memory_limit(arguments);
    if (const auto top = arguments.get("top")) {
        job.wanted.top = parse_size(*top, "--top");
    }
    if (const auto format = arguments.get("format")) {
        job.format = find_named(formats, *format, "format").name;
    }
    return job;
}

void check_flags_apply(const Arguments& arguments, std::string_view format) {
    const bool binary = format == "npy" || format == "raw";
    for (const std::string flag :
         {"column", "delimiter", "decimal", "date-order", "first-year", "zone", "header-lines", "footer-lines"}) {
        if (arguments.has(flag) && (binary || (format == "text" && flag == "column"))) {
            throw Error{Fault::usage, "--{} is for {}CSV and TSV, and the format here is {}", flag,
                        flag == "column" ? "" : "text, ", format};
        }
    }
    if (const std::int64_t axis = read_axis(arguments.get("axis").value_or("0")); !binary && axis != 0 && axis != -1) {
        throw Error{Fault::usage, "--axis {} is for a .npy array, and the format here is {}; --column chooses a column",
                    axis, format};
    }
}

}  // namespace clsort
