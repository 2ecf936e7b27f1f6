find_package(doctest 2.5 REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
add_custom_target(tests)

# host_test(NAME SOURCES file... USES target...): one doctest program, and one CTest test.
function(host_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE test_main ${arg_USES})
  # Tests spend their time in the host, and compile three times sooner unoptimised.
  target_compile_options(test_${name} PRIVATE -O0)
  target_compile_definitions(test_${name} PRIVATE SCV_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  SCV_BUILD_DIR="${PROJECT_BINARY_DIR}")
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ${SCV_UNITY})
  add_dependencies(tests test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_test(NAME type_names COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/host
  -P ${CMAKE_CURRENT_SOURCE_DIR}/type_names.cmake)

add_subdirectory(geometry)
add_subdirectory(io)
add_subdirectory(dataset)
add_subdirectory(report)
add_subdirectory(optimize)
add_subdirectory(manifest)
add_subdirectory(model)
add_subdirectory(problem)
add_subdirectory(cli)
add_subdirectory(ranks)
add_subdirectory(expr)
add_subdirectory(plugins)
add_subdirectory(sdk)
add_subdirectory(engine)
add_subdirectory(operator)
add_subdirectory(threads)
add_subdirectory(bench)
if(SCV_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()
