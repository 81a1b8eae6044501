if(SKBUILD)
  set(need REQUIRED)
else()
  set(need QUIET)
endif()
find_package(Python 3.10 ${need} COMPONENTS Interpreter Development.Module NumPy ${SKBUILD_SABI_COMPONENT})
if(Python_FOUND)
  find_package(nanobind 2.10 ${need} CONFIG HINTS "${Python_SITELIB}/nanobind")
endif()
if(NOT nanobind_FOUND)
  message(STATUS "The Python package is left out: it needs nanobind, and a Python with its headers and NumPy")
  return()
endif()

# The module holds the whole library.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(clsort_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN clsort ${sources})
set_target_properties(clsort_core PROPERTIES OUTPUT_NAME _core)
target_include_directories(clsort_core PRIVATE .)
# OpenCL C converts numbers more freely than our warnings allow.
target_include_directories(clsort_core SYSTEM PRIVATE clsort/kernels ${Python_NumPy_INCLUDE_DIRS})
target_link_libraries(clsort_core PRIVATE clsort_api)
# native/loader.cpp stands in for OpenCL, so the linker can drop that.
link_if_known(clsort_core "LINKER:--as-needed")
link_if_known(clsort_core "LINKER:-dead_strip_dylibs")
# Another copy of the library may be in the process.
link_if_known(clsort_core "LINKER:-Bsymbolic")
# Clang's libc++ brings LLVM's unwinder. If GCC's is loaded behind that, it calls into it, and other modules crash when
# they throw.
check_linker_flag(CXX -lgcc_s CLSORT_HAS_GCC_S)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CLSORT_HAS_GCC_S)
  target_link_libraries(clsort_core PRIVATE gcc_s)
endif()
if(MINGW)
  target_link_options(clsort_core PRIVATE -static)
endif()

if(SKBUILD)
  install(TARGETS clsort_core DESTINATION clsort)
  return()
endif()

# For the tests: with this folder on PYTHONPATH, the package needs no installing.
set(staged "${PROJECT_BINARY_DIR}/package/clsort")
add_custom_target(clsort_python
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${staged}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/clsort" "${staged}"
  COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:clsort_core>" "${staged}"
  VERBATIM)
add_dependencies(clsort_python clsort_core)
set(CLSORT_PYTHON "${Python_EXECUTABLE}" PARENT_SCOPE)
