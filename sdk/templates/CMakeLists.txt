cmake_minimum_required(VERSION 4.4)
project(@KIND@_@NAME@ LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(scv REQUIRED)
scv_add_plugin(@KIND@_@NAME@ @NAME@.cpp)

enable_testing()
add_test(NAME check COMMAND scv::scvhost plugin check $<TARGET_FILE:@KIND@_@NAME@>)
add_test(NAME run COMMAND scv::scvhost run ${PROJECT_SOURCE_DIR}/manifest.json
                          --set plugins=$<TARGET_FILE:@KIND@_@NAME@>)
