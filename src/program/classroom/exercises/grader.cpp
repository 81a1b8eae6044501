#include "classroom/exercises/grader.hpp"

#include <algorithm>
#include <utility>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "devices/shared_flags.hpp"
#include "devices/workbench.hpp"

namespace clsort {
namespace {

using Keys32 = std::vector<std::int32_t>;

/// On each side of an array. It is a multiple of any device's alignment for sub-buffers.
constexpr std::size_t guard_words = 1024;

/// A simulator gets only the first, which has ties and both signs.
std::vector<Keys32> inputs_of(const Exercise& exercise, std::uint32_t count, bool simulated, std::uint64_t seed) {
    std::vector<Keys32> inputs;
    const auto add = [&](const auto& key) {
        Keys32 keys(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            keys[i] = static_cast<std::int32_t>(
                key(i, mix_bits((inputs.size() << 32 | (count * 1000 + i)) ^ (seed * 0x9E3779B97F4A7C15))));
        }
        inputs.push_back(keys);
    };
    const auto with_bits = [](unsigned bits) {
        return [bits](std::uint32_t /*i*/, std::uint64_t random) {
            return static_cast<std::int64_t>(random) >> (64 - bits);
        };
    };
    add(with_bits(std::min(exercise.key_bits, 4U)));
    if (simulated) {
        return inputs;
    }
    add([&](std::uint32_t i, std::uint64_t /*random*/) { return i; });
    add([&](std::uint32_t i, std::uint64_t /*random*/) { return count - 1 - i; });
    add([](std::uint32_t /*i*/, std::uint64_t /*random*/) { return 1; });
    const std::int64_t most = (std::int64_t{1} << (exercise.key_bits - 1)) - 1;
    for (std::uint32_t round = 0; round < (count <= 8 ? 8U : 1U); ++round) {
        add(with_bits(2));
        add(with_bits(exercise.key_bits));
        add([&](std::uint32_t /*i*/, std::uint64_t random) {
            return std::array{most, most - 1, -most, -most - 1}[random % 4];
        });
    }
    return inputs;
}

class Examiner {
public:
    Examiner(Engine& engine, const Exercise& exercise, cl::Kernel kernel, cl::Kernel solution, const Proctor& proctor)
        : engine_{engine},
          exercise_{exercise},
          kernel_{std::move(kernel)},
          solution_{std::move(solution)},
          proctor_{proctor} {}

    /// The first failure of any launch with these keys.
    std::optional<Grade> examine(const Keys32& keys, bool both_orders = true) {
        for (Assignment& assignment : exercise_.assign(keys)) {
            proctor_.announce(assignment);
            if (solution_() != nullptr) {
                solve(assignment);
            }
            Grade result = run(kernel_, assignment, false);
            if (result.message.empty() && !simulated_ && both_orders) {
                result = run(kernel_, assignment, true);
                result.message += result.message.empty() ? ""
                                                         : " It is right when the work-items run in one order, and "
                                                           "this is the other: does it count on their order?";
            }
            if (!result.message.empty()) {
                return result;
            }
            if (const auto accesses = proctor_.accesses(assignment)) {
                effort_ = effort_.value_or(accesses->most);
                effort_->raise(accesses->most);
                if (!accesses->excess.empty()) {
                    return Grade{
                        .verdict = "over-budget", .message = accesses->excess, .failed = assignment, .effort = effort_};
                }
            }
            ++launches_;
        }
        return std::nullopt;
    }

    /// Runs a launch again, with another build of the kernel.
    void replay(cl::Kernel kernel, const Assignment& assignment) {
        proctor_.announce(assignment);
        run(kernel, assignment, false);
    }

    /// Brings each key as near to zero as it can be while the kernel fails in the same way.
    Grade simplify(Keys32 keys, Grade failure) {
        for (std::int32_t& key : keys) {
            for (const std::int32_t plainer : {0, 1, 2, 3, 4, -1}) {
                const std::int32_t before = std::exchange(key, plainer);
                if (before == plainer) {
                    break;
                }
                if (auto still = examine(keys); still && still->verdict == failure.verdict) {
                    failure = std::move(*still);
                    break;
                }
                key = before;
            }
        }
        return failure;
    }

    [[nodiscard]] std::uint64_t launches() const { return launches_; }
    [[nodiscard]] std::optional<Effort> effort() const { return effort_; }

private:
    /// Takes the right results from a lecturer's solution.
    void solve(Assignment& assignment) {
        const Grade solved = run(solution_, assignment, false);
        if (!solved.message.empty() && solved.verdict != "wrong") {
            throw Failure{Fault::usage, "the solution of {} is at fault. {}", quote(exercise_.name), solved.message};
        }
        for (std::size_t i = 0; i < assignment.arrays.size(); ++i) {
            assignment.arrays[i].after = solved.found[i];
        }
    }

    /// The message is empty if all is well. A simulator's arrays have no guards: it sees their ends itself.
    Grade run(cl::Kernel& kernel, const Assignment& assignment, bool mirrored) {
        Workbench bench{engine_};
        const std::size_t guard = simulated_ ? 0 : guard_words;
        std::vector<Keys32> sent;
        std::vector<cl::Buffer> wholes;
        std::vector<cl::Buffer> arrays;
        cl_uint index = 0;
        for (const Assignment::Array& array : assignment.arrays) {
            Keys32& words = sent.emplace_back(array.before.size() + 2 * guard);
            fill_guards(words);
            std::ranges::copy(array.before, &words[guard]);
            cl::Buffer& whole = wholes.emplace_back(engine_.programs().context(), CL_MEM_READ_WRITE,
                                                    words.size() * sizeof(std::int32_t));
            bench.upload(words, whole);
            const cl_buffer_region region{guard * sizeof(std::int32_t), (words.size() - guard) * sizeof(std::int32_t)};
            arrays.push_back(guard == 0 ? whole : whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region));
            kernel.setArg(index++, arrays.back());
        }
        for (const Assignment::Number& number : assignment.numbers) {
            kernel.setArg(index++, number.value);
        }
        const auto [across, down] = assignment.group;
        const std::size_t width = ceil_div(assignment.items[0], across) * across;
        const std::size_t height = ceil_div(assignment.items[1], down) * down;
        try {
            bench.launch(kernel, mirrored ? Range{{width, height, 1}, {across, down, 1}}
                                          : Range{{width, height}, {across, down}});
        } catch (const std::exception& error) {
            return {"launch", fmt::format("It cannot be launched in groups of {} x {}: {}", across, down,
                                          describe_opencl_failure(error).value_or(error.what()))};
        }
        bench.wait();

        Grade result{.failed = assignment};
        for (std::size_t i = 0; i < sent.size(); ++i) {
            Keys32 words(sent[i].size());
            bench.download(wholes[i], words);
            result.found.emplace_back(&words[guard], &words[guard] + assignment.arrays[i].after.size());
            std::ranges::copy(assignment.arrays[i].after, &sent[i][guard]);
            judge(assignment.arrays[i], sent[i], words, guard, result);
        }
        if (const std::string report = proctor_.report(); !report.empty()) {
            result.verdict = report.find("data race") != npos
                                 ? "race"
                                 : (report.starts_with("Invalid") ? "out-of-range" : "undefined");
            result.message =
                fmt::format("{}Oclgrind reports: {}",
                            report.find("divergence") != npos ? "Some work-items miss a barrier. " : "", report);
        }
        return result;
    }

    /// A write out of range outweighs a wrong element.
    static void judge(const Assignment::Array& array, const Keys32& expected, const Keys32& found, std::size_t guard,
                      Grade& result) {
        for (std::size_t i = 0; i < found.size() && result.verdict != "out-of-range"; ++i) {
            const std::int64_t index = static_cast<std::int64_t>(i) - static_cast<std::int64_t>(guard);
            if (found[i] == expected[i]) {
                continue;
            }
            if (index < 0 || index >= std::ssize(array.after)) {
                result.verdict = "out-of-range";
                result.message = fmt::format("It wrote {}[{}], and the array has {}.", array.name, index,
                                             counted(array.after.size(), "int", "ints"));
            } else if (result.message.empty()) {
                result.verdict = "wrong";
                const std::string is = !array.is_input && found[i] == unwritten ? "was never written, and should be"
                                                                                : fmt::format("is {}, not", found[i]);
                result.message = trim(fmt::format("{}[{}] {} {}. {}", array.name, index, is, expected[i], array.hint));
            }
        }
    }

    Engine& engine_;
    const Exercise& exercise_;
    cl::Kernel kernel_;
    cl::Kernel solution_;
    const Proctor& proctor_;
    bool simulated_ = engine_.facts().simulated;
    std::uint64_t launches_ = 0;
    std::optional<Effort> effort_;
};

/// Refuses a kernel whose parameters cannot take the arguments. Each `role` is a build of its own.
cl::Kernel build_answer(Engine& engine, const Exercise& exercise, const std::string& source, const char* role) {
    Programs& programs = engine.programs();
    programs.supply("Prelude.h", std::string{exercise_prelude()});
    programs.supply(exercise.file(), source);
    programs.supply("Answer.cl", fmt::format("#include \"Prelude.h\"\n#include \"{}\"\n", exercise.file()));
    cl::Kernel kernel = programs.kernel("Answer.cl",
                                        fmt::format("-cl-std=CL1.2 -cl-kernel-arg-info -w -DGROUP={} -DTILE={} -D{}",
                                                    exercise_group, exercise_tile, role),
                                        exercise.kernel().c_str());
    const Assignment sample = exercise.assign(Keys32(exercise.counts.front())).front();
    bool fits = kernel.getInfo<CL_KERNEL_NUM_ARGS>() == sample.arrays.size() + sample.numbers.size();
    for (cl_uint index = 0; fits && index < sample.arrays.size() + sample.numbers.size(); ++index) {
        const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
        const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
        fits = index < sample.arrays.size()
                   ? space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT
                   : type.ends_with("int");
    }
    if (!fits) {
        throw KernelFailure{Fault::failure, "The kernel {} must keep the starter's parameters.", exercise.kernel()};
    }
    return kernel;
}

cl::Kernel build_solution(Engine& engine, const Exercise& exercise) {
    try {
        return exercise.folder.empty() ? cl::Kernel{}
                                       : build_answer(engine, exercise, exercise.solution, "QUIET -DSOLUTION");
    } catch (const KernelFailure& failure) {
        throw Failure{Fault::usage, "the solution of {} is at fault. {}", quote(exercise.name), failure.what()};
    }
}

/// A simulator is there to find a cause, so it goes on past a wrong result, to an input that shows one.
std::optional<Grade> find_failure(Examiner& examiner, const Exercise& exercise, std::uint64_t seed, bool simulated) {
    std::optional<Grade> first;
    for (const std::uint32_t count : exercise.counts) {
        for (const Keys32& keys : inputs_of(exercise, count, simulated, seed)) {
            auto failure = examiner.examine(keys);
            if (failure && !simulated) {
                const std::uint64_t passed = examiner.launches();
                Grade result = examiner.simplify(keys, *failure);
                result.inputs = passed;
                return result;
            }
            if (failure && failure->verdict != "wrong") {
                return failure;
            }
            first = first ? first : failure;
        }
    }
    return first;
}

}  // namespace

Grade grade(Engine& engine, const Exercise& exercise, const std::string& source, const Proctor& proctor) {
    const bool simulated = engine.facts().simulated;
    const bool one_input = !proctor.only_keys.empty();
    const cl::Kernel solution = build_solution(engine, exercise);
    try {
        Examiner examiner{engine, exercise, build_answer(engine, exercise, source, one_input ? "LOUD" : "QUIET"),
                          solution, proctor};
        const auto failure = one_input ? examiner.examine(proctor.only_keys, false)
                                       : find_failure(examiner, exercise, proctor.seed, simulated);
        if (failure && failure->failed && !one_input && !simulated && source.find("printf") != npos) {
            examiner.replay(build_answer(engine, exercise, source, "LOUD"), *failure->failed);
        }
        return failure.value_or(Grade{.inputs = examiner.launches(), .effort = examiner.effort()});
    } catch (const KernelFailure& failure) {
        return {"build", failure.what()};
    }
}

}  // namespace clsort
