#include "formats/text_source.hpp"

#include "base/text.hpp"
#include "formats/encoding.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t encoding_head = 1 << 17;

}  // namespace

TextView Text::view(std::uint64_t memory_in_all, std::uint64_t for_rows) const {
    TextView text{bytes, origins, std::min(memory_in_all - std::min(memory.size(), memory_in_all / 2), for_rows)};
    if (!mapping.view().empty()) {
        text.release = [this] { mapping.release(); };
    }
    return text;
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

Text Spool::finish() {
    Text text{std::move(memory_), file_ ? file_->map() : os::Mapping{}};
    text.bytes = file_ ? text.mapping.view() : text.memory.view();
    return text;
}

Text load_text(Input& input, const std::string& encoding, const Allowance& allowed, Progress& progress,
               std::uint64_t most_copied) {
    const std::string converted = encoding_to_convert(input.head(encoding_head), encoding);
    Text text;
    if (const std::uint64_t size = input.size().value_or(0); converted.empty() && input.is_plain_file()) {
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
    std::optional<Decoder> decoder;
    if (!converted.empty()) {
        decoder.emplace(converted);
    }
    std::string block(1 << 18, '\0');
    for (bool more = true; more; progress.done = spool.size()) {
        const std::string_view bytes{block.data(), input.read(block.data(), block.size())};
        more = bytes.size() == block.size();
        spool.append(decoder ? decoder->decode(bytes, !more) : bytes);
        input.check_expansion(progress.done);
    }
    text = spool.finish();
    text.encoding = converted;
    return text;
}

}  // namespace clsort
