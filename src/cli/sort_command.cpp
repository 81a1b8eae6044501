// clsort sort
#include <unistd.h>

#include <filesystem>

#include "cli/command.hpp"
#include "cli/device_sorter.hpp"
#include "cli/progress_line.hpp"
#include "cli/sort_flags.hpp"
#include "data/text.hpp"
#include "formats/array.hpp"
#include "formats/encoding.hpp"
#include "formats/row_order.hpp"
#include "formats/table_output.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t head_bytes = 1 << 17;

/// The most that sorting adds for each row of a text.
constexpr std::uint64_t bytes_each_row = 32;

std::string_view guess_format(const SortJob& job, std::string_view head) {
    const std::string extension = lower(std::filesystem::path{job.path}.extension().string());
    if (is_npy(head) || extension == ".npy") {
        return "npy";
    }
    if (extension == ".tsv") {
        return "tsv";
    }
    if (extension == ".csv" || !job.table.columns.empty() || job.table.delimiter) {
        return "csv";
    }
    return extension == ".bin" || extension == ".raw" ? "raw" : "text";
}

/// One run of the command. What can be refused from the start of the file is, before the rest is read.
class FileSort {
public:
    explicit FileSort(const Arguments& arguments)
        : arguments_{arguments},
          job_{read_sort_job(arguments)},
          input_{job_.path},
          output_{arguments.get("output").value_or("-")} {}

    void run() {
        if (job_.path == "-" && isatty(STDIN_FILENO) != 0) {
            line_.erase();
        }
        progress_.begin("Reading");
        const std::string_view head = reading([&] { return input_.head(head_bytes); });
        const std::string_view format = job_.format ? *job_.format : guess_format(job_, head);
        check_flags_apply(arguments_, format);
        format == "npy" || format == "raw" ? sort_array_file(format == "npy") : sort_text(format);
        output_.commit();
        line_.erase();
        for (const std::string& note : notes_) {
            fmt::print(stderr, "{}\n", note);
        }
        if (arguments_.has("verify")) {
            fmt::print(stderr, "Verified against a scalar sort on the host.\n");
        }
    }

private:
    /// Puts the file's name before what is wrong with it.
    template <class Work>
    std::invoke_result_t<Work> reading(Work work) {
        try {
            return work();
        } catch (const DeviceFailure&) {
            throw;
        } catch (const Error& error) {
            if (error.fault() == Fault::no_device) {
                throw;
            }
            throw Error{error.fault(), "{}: {}", job_.path == "-" ? "standard input" : job_.path, error.what()};
        }
    }

    /// Opens the device meanwhile.
    Bytes read_all(std::uint64_t limit, std::string_view why) {
        if (input_.size().value_or(0) <= limit) {
            sorter_.emplace(arguments_, job_.method, arguments_.has("verify"));
        }
        auto bytes = input_.read_all(limit, progress_);
        if (!bytes) {
            throw Error{Fault::usage, "it is longer than {}, {}", format_bytes(limit), why};
        }
        return std::move(*bytes);
    }

    Bytes read_within_memory() { return read_all(host_memory() / 2, "the limit here, which is half of the memory"); }

    void start_writing() {
        sorter_->device();
        if (output_.is_terminal()) {
            line_.erase();
        }
        progress_.begin("Writing");
    }

    void sort_text(std::string_view format) {
        job_.table.delimited = format != "text";
        if (format == "tsv") {
            job_.table.delimiter = job_.table.delimiter.value_or('\t');
        }
        const char* encoding = nullptr;
        Bytes text;
        Table table;
        const HostArray order = reading([&] {
            encoding = detect_wide_encoding(input_.head(head_bytes));
            text = read_within_memory();
            if (encoding != nullptr) {
                text = to_utf8(text.view(), encoding);
            }
            table = read_table(text.view(), job_.table, progress_);
            check_host_memory(text.size() + bytes_each_row * table.size(), fmt::format("its {} rows", table.size()));
            return order_rows(table, job_.table, job_.wanted, *sorter_, progress_);
        });
        notes_ = table.notes;
        start_writing();
        job_.wanted.argsort ? write_row_numbers(order, output_, progress_)
                            : write_rows(table, order, encoding, output_, progress_);
    }

    Array read_npy(Bytes& bytes) {
        const std::uint64_t header = npy_header_size(input_.head(head_bytes));
        const ArrayLayout layout = read_npy_header(input_.head(header));
        resolve_axis(layout, job_.axis);
        if (job_.table.type && *job_.table.type != layout.type) {
            throw Error{Fault::usage, "it holds {} keys, but -k says {}", layout.type.name, job_.table.type->name};
        }
        if (const auto size = input_.size()) {
            check_npy_data(layout, *size - header);
        }
        check_array_memory(layout);
        bytes = read_all(header + layout.count() * layout.type.bytes, "which is too long for its .npy header");
        check_npy_data(layout, bytes.size() - header);
        return {layout, std::as_writable_bytes(std::span{bytes.data(), bytes.size()}).subspan(header)};
    }

    Array read_raw(Bytes& bytes) {
        if (!job_.table.type) {
            throw Error{Fault::usage, "raw keys need their type, from -k"};
        }
        const KeyType type = *job_.table.type;
        bytes = read_within_memory();
        if (bytes.size() % type.bytes != 0) {
            throw Error{Fault::usage, "{} bytes are not a whole number of {} keys", bytes.size(), type.name};
        }
        const ArrayLayout layout{type, {bytes.size() / type.bytes}};
        check_array_memory(layout);
        return {layout, std::as_writable_bytes(std::span{bytes.data(), bytes.size()})};
    }

    void check_array_memory(const ArrayLayout& layout) const {
        const unsigned copies = 2 + (job_.wanted.argsort ? 1 : 0) + (layout.shape.size() > 1 ? 1 : 0);
        const std::uint64_t each = copies * layout.type.bytes + (job_.wanted.argsort ? 16 : 0);
        check_host_memory(layout.count() * each, fmt::format("{} {} keys", layout.count(), layout.type.name));
    }

    void sort_array_file(bool npy) {
        Bytes bytes;
        const Array sorted = reading([&] {
            Array array = npy ? read_npy(bytes) : read_raw(bytes);
            const std::size_t axis = resolve_axis(array.layout, job_.axis);
            progress_.begin("Sorting");
            return sort_array(std::move(array), axis, job_.wanted, *sorter_);
        });
        start_writing();
        output_.write(npy ? npy_header(sorted.layout) : "");
        output_.write({reinterpret_cast<const char*>(sorted.data.data()), sorted.data.size()});
    }

    const Arguments& arguments_;
    SortJob job_;
    Input input_;
    Output output_;
    Progress progress_;
    ProgressLine line_{progress_};
    std::optional<DeviceSorter> sorter_;
    std::vector<std::string> notes_;
};

}  // namespace

Command sort_command() {
    return {"sort", "[FILE|-]", "Sort lines of numbers, CSV rows by columns, or a .npy array.", sort_flags(),
            [](const Arguments& arguments) {
                FileSort{arguments}.run();
                return 0;
            }};
}

}  // namespace clsort
