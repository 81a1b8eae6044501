cmake_minimum_required(VERSION 3.21)
project(clsort VERSION 0.5.0 LANGUAGES CXX
  DESCRIPTION "Sorting on any OpenCL device")

# As part of another project, only the library is built.
option(CLSORT_BUILD_PROGRAM "Build the console program" ${PROJECT_IS_TOP_LEVEL})
option(CLSORT_BUILD_TESTS "Build the tests, on Linux, with a shared library and GoogleTest" ${PROJECT_IS_TOP_LEVEL})
option(CLSORT_BUILD_PEERS "Build clsort-peers, the benchmark against other sorts" OFF)
option(CLSORT_BUILD_FUZZER "Build the fuzzer of the file parsers, with the flags that tests/fuzz.sh gives" OFF)
option(CLSORT_INSTALL "Install all of clsort, and not only a shared library that the parent needs" ${PROJECT_IS_TOP_LEVEL})
option(CLSORT_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  option(CMAKE_UNITY_BUILD "Compile each target as one file, in a third of the time" ON)
  option(BUILD_SHARED_LIBS "Build the library as a shared one" ON)
else()
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
  endif()
  # Unoptimised, a sort takes 25 times as long. This holds only in clsort's folders, and the parent's own flags win.
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    string(PREPEND CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS_RELEASE} ")
  endif()
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# A layer compiles without waiting for those that it links.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# The same condition stands in src/library/host/vectors/words.hpp.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang|IntelLLVM"
    AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12))
  message(WARNING "With ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, clsort sorts host memory without "
    "vector instructions, which is several times slower. Use Clang, or GCC 12 or later.")
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(python)
endif()

# The tests put a shim between the shared library and OpenCL, in a way that only Linux allows.
if(CLSORT_BUILD_PROGRAM AND CLSORT_BUILD_TESTS AND BUILD_SHARED_LIBS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  find_package(GTest)
  if(GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
if(CLSORT_BUILD_PROGRAM AND CLSORT_BUILD_PEERS)
  add_subdirectory(bench)
endif()
if(CLSORT_INSTALL)
  include(cmake/Install.cmake)
elseif(BUILD_SHARED_LIBS AND NOT PROJECT_IS_TOP_LEVEL)
  # The parent's installed programs need it to start.
  install(TARGETS clsort RUNTIME LIBRARY NAMELINK_SKIP)
endif()
