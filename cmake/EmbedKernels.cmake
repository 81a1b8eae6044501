# Script mode: writes OUTPUT, a C++ file that holds every file under KERNEL_DIR.
file(GLOB_RECURSE names RELATIVE "${KERNEL_DIR}" "${KERNEL_DIR}/*.cl" "${KERNEL_DIR}/*.h")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${KERNEL_DIR}/${name}" text)
  string(APPEND entries "        {\"${name}\", R\"clsort_kernel(${text})clsort_kernel\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "// Generated from kernels/ by cmake/EmbedKernels.cmake.
#include \"runtime/programs.hpp\"

std::span<const clsort::KernelFile> clsort::embedded_kernels() {
    static constexpr KernelFile files[] = {
${entries}    };
    return files;
}
")
