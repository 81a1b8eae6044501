include("${PROJECT_SOURCE_DIR}/cmake/Layers.cmake")
include(CheckIncludeFileCXX)
include(CheckLinkerFlag)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(MSVC)
  # It warns of GCC's pragmas and attributes, which are only hints.
  set(flags /W3 /wd4068 /wd5030 /utf-8 /permissive- /Zc:preprocessor /bigobj /fp:precise)
  set(strict /WX)
else()
  # Sums and generated keys must be the same on every machine, whatever flags a parent project has. So no addition
  # may move, or fuse with a multiplication.
  set(flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -fno-fast-math -ffp-contract=off)
  set(strict -Werror)
endif()
if(CLSORT_WERROR)
  list(APPEND flags ${strict})
endif()
add_library(clsort_flags INTERFACE)
target_compile_options(clsort_flags INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
if(WIN32)
  target_compile_definitions(clsort_flags INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
elseif(APPLE)
  target_compile_definitions(clsort_flags INTERFACE CL_SILENCE_DEPRECATION)
endif()

# Gives a target a flag, if this linker knows it.
function(link_if_known target flag)
  string(MAKE_C_IDENTIFIER "CLSORT_LINKS_${flag}" known)
  check_linker_flag(CXX "${flag}" ${known})
  if(${known})
    target_link_options(${target} PRIVATE "${flag}")
  endif()
endfunction()

add_subdirectory(support)
add_subdirectory(library)
if(CLSORT_BUILD_PROGRAM)
  add_subdirectory(program)
  # Without it the grader cannot hold a kernel to its budget, and passes none.
  find_path(CLSORT_OCLGRIND_INCLUDE oclgrind/Plugin.h)
  if(CLSORT_OCLGRIND_INCLUDE AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
    # CMake also finds headers of the system that a compiler with its own root, such as conda's, does not see.
    set(CMAKE_REQUIRED_INCLUDES "${CLSORT_OCLGRIND_INCLUDE}" ${OpenCL_INCLUDE_DIRS})
    check_include_file_cxx(oclgrind/Plugin.h CLSORT_SEES_OCLGRIND)
  endif()
  if(CLSORT_SEES_OCLGRIND)
    add_subdirectory(oclgrind)
  endif()
endif()
