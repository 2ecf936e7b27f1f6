cmake_minimum_required(VERSION 4.4)
project(scvhost VERSION 0.1.0 LANGUAGES C CXX)

# Clang builds the fuzzers only.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "scvhost needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

set(SCV_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
if(SCV_SANITIZE)
  add_compile_options(-fsanitize=${SCV_SANITIZE} -fno-sanitize-recover=all -O1 -g1
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SCV_SANITIZE})
endif()

# Most of the time of a build goes into headers and their templates, so the sources of a folder
# are compiled together. Two of them must then not give one name to different private things.
option(SCV_UNITY "Compile the sources of each folder together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_path(BOOST_HEADERS boost/dll.hpp REQUIRED)

add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(host)

# CMake would otherwise pad the path with empty entries, each of which means the current folder.
set_target_properties(scvhost PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/scvhost/runtime"
                      INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS scvhost)
install(DIRECTORY manifests DESTINATION share/scvhost PATTERN runs EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/scvhost)
install(CODE [[set(program "$<TARGET_FILE:scvhost>")]] SCRIPT sdk/cmake/bundle.cmake
        COMPONENT runtime EXCLUDE_FROM_ALL)

option(SCV_TESTS "Configure the tests and benchmarks" ON)
if(SCV_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
