host_library(engine SOURCES program.cpp blends.cpp jets.cpp engine.cpp check.cpp device.cpp read_options.cpp
  USES scvhost_model scvhost_optimize scvhost_manifest
  PRIVATE scvhost_ranks OpenMP::OpenMP_CXX spdlog::spdlog)
add_subdirectory(simd)
add_subdirectory(torch)
