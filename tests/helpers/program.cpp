#include "helpers/program.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace clsort::test {

void Program::SetUp() {
    std::string pattern = (std::filesystem::temp_directory_path() / "clsort-test-XXXXXX").string();
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
}

void Program::TearDown() {
    std::filesystem::remove_all(folder_);
}

Outcome Program::shell(const std::string& command) const {
    const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::string line = fmt::format("cd '{}' && PATH='{}':$PATH && ({}) </dev/null >.out 2>.err", folder_.string(),
                                         programs.string(), command);
    const int status = std::system(line.c_str());  // NOLINT(concurrency-mt-unsafe)
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

std::string Program::output(const std::string& command) const {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.out;
}

nlohmann::json Program::json(const std::string& command) const {
    return nlohmann::json::parse(output(command + " --json"));
}

testing::AssertionResult Program::fails(const std::string& command, int status, const std::string& message) const {
    const Outcome outcome = shell(command);
    const bool json = command.find("--json") != std::string::npos;
    if (outcome.status != status ||
        (json ? nlohmann::json::parse(outcome.out)["status"] != status : !outcome.out.empty())) {
        return testing::AssertionFailure() << command << " exited with " << outcome.status << ":\n"
                                           << outcome.out << outcome.err;
    }
    return contains(outcome.err, message);
}

std::string Program::read(const std::string& name) const {
    std::ostringstream contents;
    contents << std::ifstream{folder_ / name, std::ios::binary}.rdbuf();
    return contents.str();
}

void Program::write(const std::string& name, const std::string& contents) const {
    std::ofstream{folder_ / name, std::ios::binary} << contents;
}

void Program::edit_kernel(const std::string& name, const std::string& from, const std::string& to) const {
    const auto files = embedded_kernels();
    const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
    ASSERT_TRUE(file != files.end()) << name;
    std::string text{file->text};
    ASSERT_NE(text.find(from), std::string::npos) << from << " is not in " << name;
    std::filesystem::create_directories((folder_ / name).parent_path());
    write(name, text.replace(text.find(from), from.size(), to));
}

}  // namespace clsort::test
