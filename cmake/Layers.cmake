# Makes a static library of all the sources under a folder, which links the layers and libraries that it USES.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(clsort_${name} STATIC ${sources})
  target_include_directories(clsort_${name} PUBLIC .)
  target_link_libraries(clsort_${name} PUBLIC ${layer_USES})
endfunction()

# Gives a target a function that lists the files of a folder that match some patterns.
function(embed_files target function folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE names RELATIVE "${folder}" CONFIGURE_DEPENDS ${patterns})
  list(TRANSFORM names PREPEND "${folder}/" OUTPUT_VARIABLE paths)
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake")
  add_custom_command(OUTPUT ${function}.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DNAMES=${names}" -DFUNCTION=${function} -DOUTPUT=${function}.cpp
            -P "${script}"
    DEPENDS ${paths} "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
endfunction()
