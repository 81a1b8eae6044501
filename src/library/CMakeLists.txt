set(public_headers "${PROJECT_SOURCE_DIR}/src/include")

add_layer(model USES clsort_base READS kernels)
# The second is for the networks and records that host and kernels share.
target_include_directories(clsort_model PUBLIC "${public_headers}" "${PROJECT_SOURCE_DIR}")

add_layer(host USES clsort_model)
# Its files compile the same templates for different instruction sets.
set_target_properties(clsort_host PROPERTIES UNITY_BUILD OFF)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # There GCC spills vectors to a stack that it has not aligned for them.
  target_compile_options(clsort_host PUBLIC -Wa,-muse-unaligned-vector-move)
endif()

add_layer(runtime USES clsort_model OpenCL::OpenCL)
target_include_directories(clsort_runtime SYSTEM PUBLIC "${CLSORT_CLHPP_INCLUDE}")
embed_files(clsort_runtime embedded_kernels "${PROJECT_SOURCE_DIR}/kernels" *.cl *.h)

add_layer(ops USES clsort_runtime)
add_layer(sorts USES clsort_ops)
add_layer(jobs USES clsort_sorts clsort_host)
add_layer(trial USES clsort_jobs)
add_layer(engine USES clsort_trial)
target_compile_definitions(clsort_engine PRIVATE CLSORT_VERSION="${PROJECT_VERSION}")

# The library and the program are made of the same objects.
add_layer(api OBJECT USES clsort_engine)
target_compile_definitions(clsort_api PRIVATE CLSORT_VERSION="${PROJECT_VERSION}")

add_library(clsort)
add_library(clsort::clsort ALIAS clsort)
target_link_libraries(clsort PUBLIC OpenCL::OpenCL)
target_include_directories(clsort PUBLIC
  "$<BUILD_INTERFACE:${public_headers}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# Raise SOVERSION whenever a structure of clsort.h changes.
set_target_properties(clsort PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 2
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(WIN32)
  # Under the program's name, the two would share an import library and a file of symbols.
  set_target_properties(clsort PROPERTIES PREFIX lib IMPORT_PREFIX lib)
endif()
# The shared sorter and idle threads outlast a call, so whatever holds this code must not be unloaded.
set(stays_loaded -z,nodelete)

if(NOT BUILD_SHARED_LIBS)
  # One archive holds all the layers.
  get_property(layers GLOBAL PROPERTY clsort_api_layers)
  foreach(layer IN LISTS layers)
    target_sources(clsort PRIVATE $<TARGET_OBJECTS:${layer}>)
    add_dependencies(clsort ${layer})
  endforeach()
  set_target_properties(clsort PROPERTIES LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  # A program in C links no C++ runtime by itself.
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  target_link_libraries(clsort PRIVATE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})
  foreach(name IN LISTS runtime)
    target_link_libraries(clsort INTERFACE $<$<LINK_LANGUAGE:C>:${name}>)
  endforeach()
  list(APPEND runtime ${CMAKE_DL_LIBS})
  list(TRANSFORM runtime PREPEND " -l")
  string(JOIN "" flags ${runtime} " ${CMAKE_THREAD_LIBS_INIT}")
  if(NOT WIN32 AND NOT APPLE)
    target_link_options(clsort INTERFACE LINKER:${stays_loaded})
    string(APPEND flags " -Wl,${stays_loaded}")
  endif()
  set_target_properties(clsort PROPERTIES CLSORT_STATIC_FLAGS "${flags}")
  return()
endif()

target_compile_definitions(clsort_api PRIVATE CLSORT_EXPORTS)
target_link_libraries(clsort PRIVATE clsort_api)
if(MINGW)
  # Its runtime is no part of Windows.
  target_link_options(clsort PRIVATE -static)
elseif(APPLE)
  target_link_options(clsort PRIVATE "LINKER:-exported_symbol,_clsort_*")
elseif(NOT WIN32)
  # Hidden visibility alone would still export the standard library's templates.
  link_if_known(clsort "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
  link_if_known(clsort LINKER:${stays_loaded})
endif()
