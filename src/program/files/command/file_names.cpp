// What the names of the files of `clsort sort` say of their formats.
#include "files/arrays/npy.hpp"
#include "files/command/sort_flags.hpp"
#include "files/io/compression.hpp"
#include "os/path.hpp"

namespace clsort {
namespace {

/// That of a.csv.gz is ".csv".
std::string extension_of(const std::string& name) {
    const std::filesystem::path path = os::path_of(name);
    return lower(os::text_of((compression_of_name(name) == Compression::none ? path : path.stem()).extension()));
}

bool is_genomic_name(std::string_view extension) {
    return is_listed(" .vcf .bed .bedgraph .gff .gff3 .gtf ", extension);
}

}  // namespace

std::string_view guess_format(const SortJob& job, const std::string& path, std::string_view head) {
    const std::string extension = extension_of(path);
    if (job.format || job.table.bytes_only) {
        return job.format.value_or("text");
    }
    if (is_npy(head) || extension == ".npy") {
        return "npy";
    }
    if (extension == ".tsv") {
        return "tsv";
    }
    if (extension == ".csv" || extension == ".sam" || is_genomic_name(extension) ||
        !std::ranges::all_of(job.table.columns, means_whole_line) || job.table.delimiter) {
        return "csv";
    }
    return extension == ".bin" || extension == ".raw" ? "raw" : "text";
}

TableOptions table_options_for(const SortJob& job, const std::string& path, std::string_view format) {
    const std::string extension = extension_of(path);
    TableOptions options = job.table;
    options.delimited = format != "text";
    if (format == "tsv") {
        std::optional<char>& delimiter = job.format ? options.delimiter : options.likely_delimiter;
        delimiter = delimiter.value_or('\t');
    }
    if (is_genomic_name(extension) || extension == ".sam") {
        options.convention = extension == ".sam" ? Convention::alignments : Convention::genomic;
    } else if (is_listed(" .csv .tsv ", extension) || is_listed(" csv tsv ", job.format.value_or(""))) {
        options.convention = Convention::table;
    }
    return options;
}

void check_output_name(const std::string& output, std::string_view format, const SortJob& job) {
    const std::string extension = extension_of(output);
    const bool text = format != "npy" && format != "raw";
    const bool foreign =
        is_listed(" .parquet .feather .arrow .xlsx .xls .ods .json .npz .zip .bz2 .xz .lz4 .h5 .pkl ", extension);
    const bool other_table =
        format == "tsv" ? extension == ".csv" : extension == ".tsv" && extension_of(job.paths.front()) == ".csv";
    const bool other_kind = (extension == ".npy" && format != "npy") ||
                            (is_listed(" .bin .raw ", extension) && format != "raw") ||
                            (is_listed(" .csv .tsv .txt ", extension) && !text);
    if (!job.sorts() || extension == extension_of(job.paths.front()) ||
        (!foreign && !other_kind && (!other_table || job.wanted.argsort))) {
        return;
    }
    const char* written =
        text ? "text with the input's own cells and delimiters" : (format == "npy" ? "a .npy array" : "raw keys");
    throw Failure{Fault::usage,
                  "the result would be {}, and the name '{}' promises something else; clsort converts no formats",
                  text && job.wanted.argsort ? "lines of row numbers" : written, output};
}

}  // namespace clsort
