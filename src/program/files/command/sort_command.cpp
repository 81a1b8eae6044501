// clsort sort
#include "cli/command.hpp"
#include "cli/progress_line.hpp"
#include "files/arrays/array.hpp"
#include "files/command/explanation.hpp"
#include "files/command/library_sorter.hpp"
#include "files/parts/joiner.hpp"
#include "os/console.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t head_bytes = 1 << 17;

/// One run of the command. What can be refused from the start of the file is, before the rest is read.
class FileSort {
public:
    explicit FileSort(const Arguments& arguments)
        : arguments_{arguments},
          job_{read_sort_job(arguments)},
          input_{std::make_unique<Input>(job_.paths.front())},
          output_{job_.sorts() ? arguments.get("output").value_or("-") : "-"} {}

    /// Returns the exit status.
    int run() {
        if (job_.paths.front() == "-" && os::is_terminal(stdin)) {
            line_.erase();
        }
        job_.allowed.restrain_process(arguments_.has("memory"));
        progress_.begin("Reading");
        format_ = start_input(job_.paths.front());
        if (input_->size() == 0) {
            refuse_file_as_value(arguments_);
        }
        check_flags_apply(arguments_, format_);
        check_output_name(arguments_.get("output").value_or(""), format_, job_);
        format_ == "npy" || format_ == "raw" ? take_array() : take_text();
        // Windows cannot replace a file that is open.
        input_.reset();
        output_.commit(opened_);
        line_.erase();
        std::ranges::for_each(notes_, tell);
        if (disorder_ && !arguments_.has("check-quietly")) {
            throw Failure{Fault::failure, "{}{}", job_.paths.size() > 1 ? "" : name_of_input(job_.paths.front()) + ": ",
                          *disorder_};
        }
        if (arguments_.has("verify") && job_.sorts()) {
            tell("Verified against a scalar sort on the host.");
        }
        return disorder_ ? static_cast<int>(Fault::failure) : 0;
    }

private:
    static std::string name_of_input(const std::string& path) { return path == "-" ? "standard input" : path; }

    /// Puts the file's name before what is wrong with it.
    template <class Work>
    std::invoke_result_t<Work> reading(const std::string& path, Work work) {
        try {
            return work();
        } catch (const DeviceFailure&) {
            throw;
        } catch (const Failure& error) {
            if (error.fault() == Fault::no_device) {
                refuse_file_as_value(arguments_);
            }
            if (error.fault() == Fault::no_device || writing_ || path.empty()) {
                throw;
            }
            throw Failure{error.fault(), "{}: {}", name_of_input(path), error.what()};
        }
    }

    /// Returns the format. Raw keys and lines of any bytes may start as anything does, so there the name alone says
    /// whether they are compressed.
    std::string_view start_input(const std::string& path) {
        opened_.push_back(input_->state());
        replaces_input_ = replaces_input_ || output_.replaces(input_->state());
        if (job_.wanted.argsort && output_.replaces(input_->state())) {
            throw Failure{Fault::usage, "--argsort would replace {} with its indices; give -o another file",
                          name_of_input(path)};
        }
        return reading(path, [&] {
            if ((guess_format(job_, path, "") != "raw" && !job_.table.bytes_only) ||
                compression_of_name(path) != Compression::none) {
                input_->expand();
            }
            output_.follow(*input_);
            const std::string_view head = input_->head(head_bytes);
            plan_memory();
            const std::string_view format = guess_format(job_, path, head);
            if (job_.paths.size() > 1 && (format == "npy" || format == "raw")) {
                throw Failure{Fault::usage, "it is an array, and several files can be sorted together only as text"};
            }
            return format;
        });
    }

    /// The input's codec is gone before the output's starts.
    void plan_memory() { job_.allowed.set_aside(std::max(input_->codec_memory(), output_.codec_memory())); }

    /// Opens it while the file is read, unless that is too large for memory and for the disk.
    void open_device(std::uint64_t data_bytes, bool fits_memory) {
        if (!job_.sorts()) {
            return;
        }
        if (!fits_memory && job_.wanted.top > data_bytes) {
            job_.allowed.check_disk(data_bytes);
        }
        sorter_ = std::make_unique<LibrarySorter>(job_);
    }

    void start_writing() {
        sorter_->check_device();
        if (output_.is_terminal()) {
            line_.erase();
        }
        writing_ = true;
        progress_.begin("Writing");
    }

    void show(const std::string& explanation) {
        line_.erase();
        output_.write(explain_file(format_, input_->compression()) + explanation);
    }

    [[nodiscard]] std::string input_encoding() const {
        return job_.table.bytes_only ? utf8 : encoding_of(*input_, job_.encoding);
    }

    Text join_files(TableOptions& options) {
        Joiner joiner{options, job_.allowed, progress_};
        for (const std::string& path : job_.paths) {
            if (&path != &job_.paths.front()) {
                input_ = std::make_unique<Input>(path);
                start_input(path);
            }
            reading(path, [&] {
                joiner.add(load_text(*input_, input_encoding(), job_.allowed.share(3), progress_), name_of_input(path));
            });
        }
        return joiner.finish(options);
    }

    void take_text() {
        const std::string& path = job_.paths.front();
        const bool several = job_.paths.size() > 1;
        TableOptions options = table_options_for(job_, path, format_);
        std::string encoding;
        reading(path, [&] {
            encoding = input_encoding();
            open_device(input_->size().value_or(0), input_->size().value_or(0) <= job_.allowed.memory);
        });
        // Whoever reads a result as it comes may overwrite the input with it.
        const std::uint64_t most_copied = output_.is_hidden() ? 16 << 20 : job_.allowed.memory;
        const bool may_map = !output_.writes_into(input_->state());
        const Text text = several ? join_files(options) : reading(path, [&] {
            return load_text(*input_, encoding, job_.allowed, progress_, most_copied, may_map);
        });
        plan_memory();
        reading(several ? "" : path, [&] {
            const auto understood = understand(text, options, job_.wanted, job_.allowed, progress_);
            TextSort& keyed = *understood;
            if (job_.explain) {
                show(explain_text(text, keyed, job_.wanted));
                return;
            }
            notes_ = keyed.notes();
            if (job_.check) {
                disorder_ = keyed.find_disorder();
                return;
            }
            const std::uint64_t written = keyed.write_sorted(*sorter_, output_, [this] { start_writing(); });
            if (replaces_input_ && (job_.wanted.unique || written < keyed.parts.rows())) {
                notes_.push_back(fmt::format("Dropped {} of {}.", keyed.parts.rows() - written,
                                             counted(keyed.parts.rows(), "row", "rows")));
            }
        });
        if (!several && may_map && input_->is_plain_file() && !text.mapping.view().empty()) {
            writing_ = false;
            reading(path, [&] { input_->check_unchanged(); });
        }
    }

    /// Returns the size of the header too. Raw keys get no shape.
    std::pair<ArrayLayout, std::uint64_t> read_layout() {
        if (format_ == "raw") {
            if (!job_.table.values.type) {
                throw Failure{Fault::usage, "raw keys need their type, from -k"};
            }
            return {{*job_.table.values.type}, 0};
        }
        const std::uint64_t header = npy_header_size(input_->head(head_bytes));
        const ArrayLayout layout = read_npy_header(input_->head(header));
        if (layout.type == bf16 && !job_.table.values.type) {
            throw Failure{Fault::usage,
                          "its dtype, V2, says only that an element has two bytes; if those are bfloat16, add -k bf16"};
        }
        if (job_.table.values.type && *job_.table.values.type != layout.type) {
            throw Failure{Fault::usage, "it holds {} keys, but -k says {}", layout.type.name,
                          job_.table.values.type->name};
        }
        if (const auto size = input_->size()) {
            check_npy_data(layout, *size - header);
        }
        return {layout, header};
    }

    /// The memory that sorting these keys at once takes.
    [[nodiscard]] std::uint64_t memory_for(const ArrayLayout& layout) const {
        const unsigned copies = 2 + (job_.wanted.argsort ? 1 : 0) + (layout.shape.size() > 1 ? 1 : 0);
        // To find the first keys, each stripe of the array may list as many.
        const bool selects = job_.wanted.top < layout.count() && std::ranges::max(layout.shape) == layout.count();
        const std::uint64_t listed = selects ? std::min(layout.count(), 64 * job_.wanted.top) : 0;
        return layout.count() *
                   (copies * layout.type.bytes + (job_.wanted.argsort ? 16 : 0) + job_.allowed.sorter_bytes) +
               40 * listed;
    }

    void sort_at_once(const ArrayLayout& layout, std::uint64_t header, std::size_t axis) {
        const std::optional<Bytes> bytes = input_->read_all(header + layout.count() * layout.type.bytes, progress_);
        if (!bytes) {
            throw Failure{Fault::usage, "the .npy file is too long for its header"};
        }
        check_npy_data(layout, bytes->size() - header);
        progress_.begin("Sorting");
        const Array sorted =
            sort_array({layout, std::as_writable_bytes(std::span{bytes->data(), bytes->size()}).subspan(header)}, axis,
                       job_.wanted, *sorter_);
        start_writing();
        output_.write(header > 0 ? npy_header(sorted.layout) : "");
        output_.write({reinterpret_cast<const char*>(sorted.data.data()), sorted.data.size()});
    }

    void take_array() {
        reading(job_.paths.front(), [&] {
            const auto [layout, header] = read_layout();
            const std::uint64_t size = input_->size().value_or(0);
            const ArrayLayout whole = header > 0 ? layout : ArrayLayout{layout.type, {size / layout.type.bytes}};
            const std::size_t axis = resolve_axis(whole, job_.axis);
            if (job_.explain) {
                show(explain_array(layout, axis));
                return;
            }
            const bool fits = memory_for(whole) <= job_.allowed.for_sorts();
            if (whole.shape.size() > 1) {
                if (job_.wanted.unique && job_.sorts()) {
                    throw Failure{Fault::usage, "--unique is for an array of one dimension, and this has {}",
                                  whole.shape.size()};
                }
                // A check compares each step along the axis with the one before.
                check_host_memory(
                    job_.check ? 2 * lines_along(whole, axis).inner * layout.type.bytes : memory_for(whole),
                    fmt::format("{} keys in several dimensions", whole.count()),
                    arguments_.has("memory") ? job_.allowed.for_sorts() : os::host_memory());
            }
            open_device(whole.count() * layout.type.bytes, fits || whole.shape.size() > 1);
            const bool sized = header > 0 || (input_->size() && size % layout.type.bytes == 0);
            if (job_.sorts() && (whole.shape.size() > 1 || (fits && sized && !job_.wanted.unique))) {
                sort_at_once(whole, header, axis);
                return;
            }
            input_->read(std::string(header, '\0').data(), header);
            const ArrayStream stream{*input_, layout, progress_};
            if (job_.check) {
                disorder_ = find_disorder(stream, axis, job_.wanted);
            } else {
                sort_stream(stream, job_.wanted, job_.allowed, *sorter_, output_, [this] { start_writing(); });
            }
        });
    }

    const Arguments& arguments_;
    SortJob job_;
    std::unique_ptr<Input> input_;
    Output output_;
    std::string_view format_;
    std::vector<os::FileState> opened_;
    Progress progress_;
    ProgressLine line_{progress_};
    std::unique_ptr<LibrarySorter> sorter_;
    bool writing_ = false;
    bool replaces_input_ = false;
    std::vector<std::string> notes_;
    std::optional<std::string> disorder_;
};

}  // namespace

Command sort_command() {
    return {"sort",
            "[FILE|-]...",
            "Sort lines, the rows of a table by its columns, or a .npy array.",
            sort_flags(),
            [](const Arguments& arguments) { return FileSort{arguments}.run(); },
            "",
            "human-numeric-sort",
            gnu_flags(),
            true};
}

}  // namespace clsort
