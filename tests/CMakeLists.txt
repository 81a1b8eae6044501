add_executable(clsort_tests
  binary_test.cpp check_test.cpp cli_test.cpp contract_test.cpp devices_test.cpp generate_test.cpp measure_test.cpp
  pieces_test.cpp plan_test.cpp program.cpp rig.cpp segments_test.cpp select_test.cpp sort_command_test.cpp
  table_test.cpp text_test.cpp tuned_test.cpp)
target_link_libraries(clsort_tests PRIVATE clsort_formats clsort_measure nlohmann_json::nlohmann_json GTest::gtest_main)
# The command-line tests run the program that lies beside them.
set_target_properties(clsort_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(clsort_tests clsort_program)

include(GoogleTest)
gtest_discover_tests(clsort_tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
