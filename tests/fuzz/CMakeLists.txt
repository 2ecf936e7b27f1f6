# Only `./scv fuzz` configures these. Neither needs LibTorch.
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

function(fuzzer name)
  add_executable(fuzz_${name} ${name}_fuzzer.cpp entry_point.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

fuzzer(formula scvhost_expr)
fuzzer(manifest scvhost_problem nlohmann_json::nlohmann_json spdlog::spdlog)
add_dependencies(fuzz_manifest plugins)
