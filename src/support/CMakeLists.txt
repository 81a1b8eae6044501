if(WIN32)
  add_layer(os USES clsort_flags Threads::Threads WITHOUT posix)
else()
  add_layer(os USES clsort_flags Threads::Threads ${CMAKE_DL_LIBS} WITHOUT windows)
endif()
# Compiled apart, the files that only the program needs stay out of the shared library.
set_target_properties(clsort_os PROPERTIES UNITY_BUILD OFF)

add_layer(base USES clsort_os)
target_include_directories(clsort_base SYSTEM PUBLIC "${CLSORT_FMT_INCLUDE}")
target_compile_definitions(clsort_base PUBLIC FMT_HEADER_ONLY)
