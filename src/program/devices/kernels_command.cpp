// clsort kernels
#include <filesystem>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "files/io/input.hpp"
#include "files/io/output.hpp"
#include "os/path.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

int run_kernels_command(const Arguments& arguments) {
    if (arguments.operands().empty() || arguments.operands().front().empty()) {
        throw Failure{Fault::usage, "name the folder to write the kernels to"};
    }
    const std::filesystem::path folder = os::path_of(arguments.operands().front());
    for (const EmbeddedFile& file : embedded_kernels()) {
        const std::filesystem::path path = folder / file.name;
        std::error_code absent;
        if (!arguments.has("force") && std::filesystem::is_regular_file(path, absent) &&
            Input{os::text_of(path)}.head(file.text.size() + 1) != file.text) {
            throw Failure{Fault::usage, "'{}' has been changed, so nothing was written; --force replaces it",
                          os::text_of(path)};
        }
    }
    for (const EmbeddedFile& file : embedded_kernels()) {
        const std::filesystem::path path = folder / file.name;
        std::error_code error;
        if (std::filesystem::create_directories(path.parent_path(), error); error) {
            throw Failure{Fault::failure, "cannot make the folder '{}': {}", os::text_of(path.parent_path()),
                          error.message()};
        }
        Output output{os::text_of(path)};
        output.write(file.text);
        output.commit();
    }
    fmt::print("Wrote {} files to {}. Edit BitonicSort.cl or OddEvenSort.cl, and give the folder to --kernel-dir.\n",
               embedded_kernels().size(), printable(os::text_of(folder)));
    return 0;
}

}  // namespace

Command kernels_command() {
    return {"kernels",
            "DIR",
            "Write the kernels' sources to a folder, to edit.",
            {{0, "force", "", "Replace files that have been changed."}},
            run_kernels_command};
}

}  // namespace clsort
