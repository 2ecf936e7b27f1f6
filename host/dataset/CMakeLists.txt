host_library(dataset
  SOURCES contents.cpp dataset.cpp frames.cpp grid.cpp layout.cpp loading.cpp pickle.cpp
          prediction.cpp recognition.cpp source.cpp split.cpp torch_file.cpp
  USES scvhost_io scvhost_plugin PRIVATE scvhost_generate nlohmann_json::nlohmann_json LibTorch::cpu)

find_package(HighFive 3 REQUIRED)
host_library(generate SOURCES generate.cpp
  USES scvhost_plugin PRIVATE scvhost_io HighFive::HighFive OpenMP::OpenMP_CXX spdlog::spdlog)
target_include_directories(scvhost_generate SYSTEM PRIVATE ${BOOST_HEADERS})
