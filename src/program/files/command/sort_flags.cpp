#include "files/command/sort_flags.hpp"

#include <cstdlib>

#include "cli/algorithm_flag.hpp"
#include "cli/pocl.hpp"
#include "os/console.hpp"
#include "os/file.hpp"
#include "os/path.hpp"

namespace clsort {
namespace {

struct Format {
    std::string_view name;
};
constexpr std::array<Format, 5> formats{{{"text"}, {"csv"}, {"tsv"}, {"npy"}, {"raw"}}};

std::int64_t read_axis(const std::string& text) {
    const bool negative = text.starts_with('-');
    const auto size = parse_unsigned(std::string_view{text}.substr(negative ? 1 : 0));
    if (!size || *size > 1000) {
        throw Failure{Fault::usage, "--axis takes a number such as 0 for the first axis or -1 for the last, not {}",
                      quote(text)};
    }
    return (negative ? -1 : 1) * static_cast<std::int64_t>(*size);
}

Allowance read_allowance(const Arguments& arguments) {
    const auto folder = arguments.get("temp-dir");
    Allowance allowed{os::host_memory() / 4 * 3, folder ? os::path_of(*folder) : os::temporary_folder()};
    if (const auto text = arguments.get("memory")) {
        allowed.cap = parse_size(*text, "--memory");
        if (allowed.cap < 1 << 20) {
            throw Failure{Fault::usage, "--memory takes 1M or more, not {}", quote(*text)};
        }
    }
    if (std::error_code ignored; folder && !std::filesystem::is_directory(allowed.folder, ignored)) {
        throw Failure{Fault::usage, "--temp-dir takes a folder, and {} is none", quote(os::text_of(allowed.folder))};
    }
    return allowed;
}

TableOptions read_table_options(const Arguments& arguments) {
    TableOptions options;
    for (const char* flag : table_flags) {
        for (const std::string& value : arguments.all(flag)) {
            options.set(flag, value);
        }
    }
    if (const auto text = arguments.get("key-type")) {
        options.values.type = find_named(key_types, *text, "key type");
    }
    if (const auto text = arguments.get("field-separator")) {
        options.set("delimiter", *text);
    }
    options.usual_suffix = suffix_of_gnu_flags(arguments);
    options.bytes_only = arguments.has("bytes");
    if (options.columns.size() > 1 && std::ranges::any_of(options.columns, means_whole_line)) {
        throw Failure{Fault::usage, "a --column without a name stands for the whole line, so there can be no other"};
    }
    return options;
}

}  // namespace

std::vector<Flag> sort_flags() {
    return join_flags(
        {device_flags(),
         {
             reverse_flag(),
             {0, "reverse", "", "The same as -r."},
             {'o', "output", "FILE",
              "Write here, and not to standard output. It may be the input: it is replaced only by a whole result."},
             {'c', "column", "NAME|NUMBER",
              "The column to sort by. Numbers start at 1. Further ones, also after commas, break ties. It may end in "
              ":asc or :desc, and in a kind: :num, :amount, :size, :range, :date, :date=FORMAT, :time, :duration, "
              ":month, :version, :ip, :text, :nocase, :natural or :alphabetic. Alone these stand for the whole line."},
             {'u', "unique", "", "Write only the first row of each key. Unless a kind is named, 7 and 007 differ."},
             {0, "last", "", "The same, but the last row of each key."},
             {0, "bytes", "", "Guess nothing: sort all lines by their bytes, exactly as LC_ALL=C sort -s does."},
             {0, "check", "", "Sort nothing. If a row is out of order, name the first, and exit with 1."},
             {'C', "check-quietly", "", "The same, but it names no row."},
             {0, "explain", "", "Sort nothing, and print how the file is read."},
             {'n', "numeric-sort", "", "Sort by the number at the start of each line or cell, with words last."},
             {'g', "general-numeric-sort", "", "The same as -n."},
             {0, "human-numeric-sort", "", "The same for sizes such as 900K. If there is an input, so is -h."},
             {'M', "month-sort", "", "The same for the names of months."},
             {'V', "version-sort", "", "Sort as text, with runs of digits by their values, as :natural does."},
             {'f', "ignore-case", "", "Sort as text in any letter case, as :nocase does."},
             {'s', "stable", "", "Changes nothing: ties always keep their order."},
             {'m', "merge", "", "Changes nothing: several files are sorted together, whether each is in order or not."},
             {'a', "algorithm", "A", "{}, or one operation, such as sample. Default: auto.", list_names(algorithms)},
             {'k', "key-type", "TYPE", "{}. Default: from the numbers, or the .npy header.", list_names(key_types)},
             {0, "format", "F", "{}. Default: from the content and the extension.", list_names(formats)},
             {0, "argsort", "", "Write the indices that sort the input, from 0, instead of the data."},
             {0, "top", "K", "Write only the first K of the sorted order."},
             {0, "axis", "N", "The axis of a .npy array to sort along. Default: -1, the last."},
             {0, "verify", "", "Check the result against a scalar sort before writing it."},
             {0, "device-memory", "SIZE",
              "The most device memory to use, such as 512M. Larger data is sorted in pieces."},
             {'S', "memory", "SIZE",
              "The most memory to use. Larger data is sorted through the disk. Default: three quarters of it."},
             {'T', "temp-dir", "DIR", "Where that data goes. Default: $TMPDIR, or /tmp."},
             {0, "encoding", "NAME",
              "The text's encoding, as iconv names it. Default: UTF-8, or that of a byte-order mark."},
             {0, "quote", "C", "What quotes a cell: a character, or none. Default: the double quote."},
             {0, "comment", "PREFIX",
              "What starts a line that is no row; '' for nothing. It may be repeated. Default: '#', unless the line "
              "has the rows' shape."},
             {0, "na", "TEXT", "A further mark for a missing value. It may be repeated."},
             {0, "delimiter", "C", "What parts the cells: a character, tab, or blanks. Default: from the first rows."},
             {0, "field-separator", "C", "The same as --delimiter."},
             {0, "decimal", "MARK", "The decimal mark: {}. Default: from the numbers.", list_names(decimal_mark_names)},
             {0, "date-order", "ORDER", "How to read 03/04/2020: {}. Default: from the dates.",
              list_names(date_orders)},
             {0, "first-year", "YEAR", "The earliest year that two digits can mean. Default: 1969."},
             {0, "first-month", "N", "The earliest month, among months or dates that have no year. Default: 1."},
             {0, "zone", "OFFSET", "The zone of times that name none, where others do: UTC, or such as +02:00."},
             {0, "header-lines", "N", "Keep the first N lines first. Default: the titles and the header."},
             {0, "footer-lines", "N", "Keep the last N lines last. Default: totals, rules and notes."},
         }});
}

SortJob read_sort_job(const Arguments& arguments) {
    refuse_gnu_flags(arguments);
    const std::string name = lower(arguments.get("algorithm").value_or("auto"));
    const Algorithm algorithm = algorithm_like(name);
    if (arguments.operands().empty() && os::is_terminal(stdin)) {
        refuse_file_as_value(arguments);
        throw Failure{Fault::usage, "name a file to sort, or - to type its lines"};
    }
    SortJob job{arguments.operands().empty() ? std::vector<std::string>{"-"} : arguments.operands(),
                std::nullopt,
                read_table_options(arguments),
                {arguments.has("reverse-sort") || arguments.has("reverse"), arguments.has("argsort")},
                algorithm,
                name,
                read_axis(arguments.get("axis").value_or("-1")),
                arguments.get("encoding").value_or(""),
                read_allowance(arguments),
                arguments.has("check") || arguments.has("check-quietly"),
                arguments.has("explain"),
                arguments.has("verify"),
                arguments.get("platform").value_or(""),
                arguments.get("type").value_or(""),
                arguments.get("device").value_or(""),
                parse_size(arguments.get("device-memory").value_or("0"), "--device-memory")};
    job.wanted.last = arguments.has("last");
    job.wanted.unique = arguments.has("unique") || job.wanted.last;
    for (const std::string flag : {"output", "argsort", "top", "explain"}) {
        if (job.check && arguments.has(flag)) {
            throw Failure{Fault::usage, "--check writes nothing, so it takes no --{}", flag};
        }
    }
    job.allowed.on_device = names_device(arguments) ||
                            (!info(algorithm).on_host && (algorithm != Algorithm::automatic || job.device_memory > 0));
    if (job.allowed.on_device) {
        prepare_pocl();
    }
    // --verify sorts a copy by its indices, and a network's order is found from a copy too.
    job.allowed.sorter_bytes = (job.verify ? 48 : 0) + (info(algorithm).stable ? 0 : 32);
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
    if (arguments.has("bytes") &&
        (!suffix_of_gnu_flags(arguments).empty() || arguments.has("key-type") || arguments.has("format"))) {
        throw Failure{Fault::usage, "--bytes reads lines as they are, so it takes no format, type or kind of key"};
    }
    if (binary && arguments.has("last")) {
        throw Failure{Fault::usage, "--last is for text, CSV and TSV, and the format here is {}", format};
    }
    std::vector<std::string> flags{table_flags.begin(), table_flags.end()};
    flags.insert(flags.end(), {"encoding", "field-separator"});
    for (const std::string& flag : flags) {
        if (arguments.has("bytes") && arguments.has(flag)) {
            throw Failure{Fault::usage, "--bytes reads lines as they are, so it takes no --{}", flag};
        }
        if (arguments.has(flag) &&
            (binary || (format == "text" && flag == "column" && !means_whole_line(arguments.get(flag).value_or(""))))) {
            throw Failure{Fault::usage, "--{} is for {}CSV and TSV, and the format here is {}", flag,
                          flag == "column" ? "" : "text, ", format};
        }
    }
    if (const std::int64_t axis = read_axis(arguments.get("axis").value_or("0")); !binary && axis != 0 && axis != -1) {
        throw Failure{Fault::usage,
                      "--axis {} is for a .npy array, and the format here is {}; --column chooses a column", axis,
                      format};
    }
}

}  // namespace clsort
