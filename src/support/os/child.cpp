#include "os/child.hpp"

#include <algorithm>
#include <fstream>

namespace clsort::os {

std::vector<std::string> own_command(std::size_t arguments) {
    std::ifstream started{"/proc/self/cmdline"};
    std::vector<std::string> words;
    for (std::string word; std::getline(started, word, '\0');) {
        words.push_back(word);
    }
    words.resize(std::max(words.size(), arguments + 1) - arguments);
    words.front() = own_path();
    return words;
}

// The streams are files, so that neither side ever waits for the other.
std::optional<ChildEnd> run_child(const std::vector<std::string>& words, const std::string& input,
                                  const std::string& variable) {
    const File in = File::temporary(temporary_folder());
    const File out = File::temporary(temporary_folder());
    in.write(input);
    in.seek(0);
    std::optional<ChildEnd> end = run_on_files(words, in, out, variable);
    if (end) {
        end->output.resize(out.state().size);
        out.read_exactly(end->output.data(), end->output.size(), 0);
    }
    return end;
}

}  // namespace clsort::os
