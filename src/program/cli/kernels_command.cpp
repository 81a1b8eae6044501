// clsort kernels
#include <filesystem>

#include "cli/command.hpp"
#include "formats/input.hpp"
#include "formats/output.hpp"
#include "runtime/programs.hpp"

namespace clsort {
namespace {

int run_kernels_command(const Arguments& arguments) {
    if (arguments.operands().empty() || arguments.operands().front().empty()) {
        throw Error{Fault::usage, "name the folder to write the kernels to"};
    }
    const std::filesystem::path folder = arguments.operands().front();
    for (const EmbeddedFile& file : embedded_kernels()) {
        const std::filesystem::path path = folder / file.name;
        std::error_code absent;
        if (!arguments.has("force") && std::filesystem::is_regular_file(path, absent) &&
            Input{path.string()}.head(file.text.size() + 1) != file.text) {
            throw Error{Fault::usage, "'{}' has been changed, so nothing was written; --force replaces it",
                        path.string()};
        }
    }
    for (const EmbeddedFile& file : embedded_kernels()) {
        const std::filesystem::path path = folder / file.name;
        std::error_code error;
        if (std::filesystem::create_directories(path.parent_path(), error); error) {
            throw Error{Fault::failure, "cannot make the folder '{}': {}", path.parent_path().string(),
                        error.message()};
        }
        Output output{path.string()};
        output.write(file.text);
        output.commit();
    }
    fmt::print("Wrote {} files to {}. Edit BitonicSort.cl or OddEvenSort.cl, and give the folder to --kernel-dir.\n",
               embedded_kernels().size(), folder.string());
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
