find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(hwy 1.4 REQUIRED)

scv_add_plugin(snake snake.cpp)

add_executable(scvbench main.cpp timing.cpp engines.cpp accuracy.cpp step.cpp probes.cpp)
target_link_libraries(scvbench PRIVATE test_problems scvhost_pinn hwy::hwy CLI11::CLI11
                                       nlohmann_json::nlohmann_json)
target_compile_options(scvbench PRIVATE -O0)
target_compile_definitions(scvbench PRIVATE SCV_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                            SCV_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(scvbench snake)
add_dependencies(tests scvbench)
