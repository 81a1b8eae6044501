add_executable(clsort_tests
  binary_test.cpp check_test.cpp cli_test.cpp contract_test.cpp devices_test.cpp generate_test.cpp measure_test.cpp
  pieces_test.cpp plan_test.cpp program.cpp rig.cpp segments_test.cpp select_test.cpp sort_command_test.cpp
  table_test.cpp text_test.cpp tuned_test.cpp)
target_link_libraries(clsort_tests PRIVATE clsort_formats clsort_measure nlohmann_json::nlohmann_json GTest::gtest_main)

add_executable(clsort_library_tests library/errors_test.cpp library/fixture.cpp library/sorter_test.cpp)
target_link_libraries(clsort_library_tests PRIVATE clsort::clsort GTest::gtest_main ${CMAKE_DL_LIBS})
target_include_directories(clsort_library_tests SYSTEM PRIVATE "${CLSORT_CLHPP_INCLUDE}")
target_compile_options(clsort_library_tests PRIVATE $<TARGET_PROPERTY:clsort_data,INTERFACE_COMPILE_OPTIONS>)

# The command-line tests run the program that lies beside them.
add_dependencies(clsort_tests clsort_program clsort_library_tests)

include(GoogleTest)
foreach(program clsort_tests clsort_library_tests)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  gtest_discover_tests(${program} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endforeach()
