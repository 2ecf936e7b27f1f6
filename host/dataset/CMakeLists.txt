host_library(dataset SOURCES grid.cpp USES scvhost_io scvhost_plugin)

find_package(HighFive 3 REQUIRED)
host_library(generate SOURCES generate.cpp
  USES scvhost_plugin PRIVATE scvhost_io HighFive::HighFive OpenMP::OpenMP_CXX spdlog::spdlog)
target_include_directories(scvhost_generate SYSTEM PRIVATE ${BOOST_HEADERS})
