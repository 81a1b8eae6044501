#include "files/parts/loaded_text.hpp"

namespace clsort {
namespace {

using namespace std::string_view_literals;

void refuse_other_formats(std::string_view head) {
    using Sign = std::pair<std::string_view, const char*>;
    for (const auto& [magic, advice] :
         {Sign{"PK\3\4", "a zip archive, as .xlsx and .npz files are; save it as CSV or .npy"},
          Sign{"PAR1\x15", "a Parquet file; save it as CSV"}, Sign{"ARROW1\0"sv, "an Arrow file; save it as CSV"},
          Sign{"\xD0\xCF\x11\xE0", "an .xls workbook, or the like; save it as CSV"},
          Sign{"\xFD\x37zXZ", "compressed with xz; pipe it through xz -dc"},
          Sign{"BZh91AY", "compressed with bzip2; pipe it through bzip2 -dc"}}) {
        if (head.starts_with(magic)) {
            throw Failure{Fault::usage, "it is {}", advice};
        }
    }
    if (head.find('\0') != npos) {
        const bool wide = head.size() % 2 == 0 && (head.find("\n\0"sv) != npos || head.find("\0\n"sv) != npos);
        throw Failure{Fault::usage, "it holds zero bytes, so it is not text{}; --bytes sorts lines of any bytes",
                      wide ? ", unless --encoding UTF-16 or the like reads it" : ""};
    }
}

}  // namespace

TextView Text::view(const Allowance& allowed, bool spelt_keys) const {
    const std::uint64_t left = allowed.memory - std::min(memory.size(), allowed.memory / 2);
    return {bytes,
            origins,
            std::min(left, allowed.for_sorts()),
            mapping.view().empty() ? nullptr : &mapping,
            allowed.sorter_bytes,
            spelt_keys};
}

void Spool::append(std::string_view bytes) {
    if (!file_ && memory_.size() + bytes.size() > allowed_.memory / 3) {
        file_.emplace(allowed_.folder).append(memory_.view());
        memory_ = {};
    }
    if (file_) {
        // The sorted runs will take as much again.
        allowed_.check_disk(file_->size() + 2 * bytes.size());
        file_->append(bytes);
    } else {
        memory_.append(bytes);
    }
}

Text Spool::finish(Text text) {
    text.memory = std::move(memory_);
    text.mapping = file_ ? file_->map() : os::Mapping{};
    text.bytes = file_ ? text.mapping.view() : text.memory.view();
    return text;
}

std::string encoding_of(Input& input, const std::string& named) {
    const std::string_view head = input.head(1 << 17);
    std::string encoding = name_encoding(head, named);
    if (named.empty() && encoding == utf8) {
        refuse_other_formats(head);
    }
    return encoding;
}

Text load_text(Input& input, const std::string& encoding, const Allowance& allowed, Progress& progress,
               std::uint64_t most_copied, bool may_map) {
    Text text{.encoding = encoding};
    if (const std::uint64_t size = input.size().value_or(0);
        encoding == utf8 && (input.is_plain_file() ? may_map : input.size() && size <= allowed.memory / 3)) {
        if (std::optional<Bytes> bytes = input.read_all(std::min(allowed.memory / 3, most_copied), progress)) {
            text.memory = std::move(*bytes);
            text.bytes = text.memory.view();
        } else {
            text.mapping = input.map();
            text.bytes = text.mapping.view().substr(text.mapping.view().size() - size);
        }
        return text;
    }
    progress.begin("Reading");
    Spool spool{allowed};
    auto decoder = encoding == utf8 ? std::nullopt : std::optional{Converter{encoding, utf8}};
    std::string block(1 << 15, '\0');
    for (bool more = true; more; progress.done = spool.size()) {
        const std::string_view bytes{block.data(), input.read(block.data(), block.size())};
        more = bytes.size() == block.size();
        spool.append(decoder ? decoder->convert(bytes, !more) : bytes);
        input.check_expansion(progress.done);
    }
    return spool.finish(std::move(text));
}

}  // namespace clsort
