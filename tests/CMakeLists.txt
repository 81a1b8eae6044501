add_library(clsort_test_files STATIC helpers/files.cpp helpers/plain_order.cpp)
target_include_directories(clsort_test_files PUBLIC .)
target_link_libraries(clsort_test_files PUBLIC clsort_files)
add_library(clsort_fuzz_entry OBJECT tools/fuzz.cpp)
target_link_libraries(clsort_fuzz_entry PUBLIC clsort_test_files)
if(CLSORT_BUILD_FUZZER)
  add_executable(clsort_fuzzer)
  target_link_libraries(clsort_fuzzer PRIVATE clsort_fuzz_entry -fsanitize=fuzzer)
  set_target_properties(clsort_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

# It must come before OpenCL in a program's list of libraries.
add_library(clsort_shim SHARED shim/lies.cpp shim/shim.cpp)
target_include_directories(clsort_shim PUBLIC . PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clsort_shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(clsort_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# The shim defines every function that the tests call, so the linker would drop OpenCL itself.
target_link_options(clsort_shim INTERFACE "LINKER:--no-as-needed")

# Preloaded, these have the file system refuse what some mounts do, and the machine show many cores.
foreach(shim mounts cores)
  add_library(clsort_${shim} MODULE shim/${shim}.cpp)
  target_link_libraries(clsort_${shim} PRIVATE clsort_flags ${CMAKE_DL_LIBS})
  set_target_properties(clsort_${shim} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()

# As a library, the tests need not wait for the layers to compile.
file(GLOB_RECURSE cases CONFIGURE_DEPENDS support/*.cpp library/*.cpp program/*.cpp)
list(FILTER cases EXCLUDE REGEX "/library/api/[^/]*$")
add_library(clsort_test_cases OBJECT ${cases} shim/resources.cpp helpers/program.cpp helpers/rig.cpp)
target_compile_definitions(clsort_test_cases PRIVATE CLSORT_SOLUTIONS="${CMAKE_CURRENT_SOURCE_DIR}/solutions")
target_link_libraries(clsort_test_cases PUBLIC
  clsort_shim clsort_test_files clsort_bench clsort_classroom clsort_selftest clsort_tune GTest::gtest_main ${CMAKE_DL_LIBS})
add_executable(clsort_tests)
target_link_libraries(clsort_tests PRIVATE clsort_test_cases)

add_executable(clsort_list_builds tools/list_builds.cpp)
target_link_libraries(clsort_list_builds PRIVATE clsort_engine)
set_target_properties(clsort_list_builds PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# These see only the public headers and the shared library.
file(GLOB cases CONFIGURE_DEPENDS library/api/*.cpp)
add_executable(clsort_library_tests ${cases})
target_link_libraries(clsort_library_tests PRIVATE clsort_shim clsort::clsort GTest::gtest_main)
target_include_directories(clsort_library_tests SYSTEM PRIVATE "${CLSORT_CLHPP_INCLUDE}")
foreach(target clsort_shim clsort_library_tests)
  target_link_libraries(${target} PRIVATE clsort_flags)
endforeach()
# Optimising the tests further takes longer than it saves.
foreach(target clsort_test_cases clsort_library_tests)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# The command-line tests run the program that lies beside them.
add_dependencies(clsort_tests clsort_program clsort_library_tests clsort_mounts clsort_cores)

include(GoogleTest)
foreach(program clsort_tests clsort_library_tests)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  gtest_discover_tests(${program} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endforeach()

# The tests above run the host's loops in the widest vectors that the machine has.
foreach(vectors avx2 scalar)
  add_test(NAME HostTests.${vectors} COMMAND clsort_tests --gtest_brief=1 "--gtest_filter=Host*:*/host")
  add_test(NAME HostCalls.${vectors} COMMAND clsort_library_tests --gtest_brief=1 "--gtest_filter=NoDriver*:*Host*")
  set_tests_properties(HostTests.${vectors} HostCalls.${vectors} PROPERTIES
    ENVIRONMENT CLSORT_VECTORS=${vectors} FAIL_REGULAR_EXPRESSION " 0 tests" LABELS "slow;repetitive")
endforeach()

set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/labels.cmake")

# The first python3 on the path may not be the system's, which has the system's NumPy.
foreach(python python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    set(python_with_numpy ${python})
  endif()
endforeach()
if(python_with_numpy)
  add_test(NAME AgainstNumpy
    COMMAND ${python_with_numpy} "${CMAKE_CURRENT_SOURCE_DIR}/program/files/against_numpy.py" "$<TARGET_FILE:clsort_program>")
  set_tests_properties(AgainstNumpy PROPERTIES LABELS "slow;repetitive")
else()
  message(WARNING "No python3 here has NumPy, so the files that it writes are not tested")
endif()

if(TARGET clsort_python)
  add_dependencies(clsort_tests clsort_python)
  add_test(NAME PythonPackage COMMAND "${CLSORT_PYTHON}" -B -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(PythonPackage PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/package" LABELS "slow;unsanitizable;repetitive")
endif()
