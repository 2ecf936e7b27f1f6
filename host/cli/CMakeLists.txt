find_package(CLI11 2.7 REQUIRED)

host_library(cli
  SOURCES run.cpp run_folder.cpp history.cpp progress_line.cpp predict.cpp plugin_list.cpp
          plugin_show.cpp plugin_new.cpp plugin_check.cpp child_process.cpp schema.cpp
          check.cpp understood.cpp fingerprint.cpp generate.cpp interruption.cpp run_files.cpp
          sweep.cpp variants.cpp pictures.cpp solution_vtk.cpp survey.cpp reference_check.cpp
          pinn_subject.cpp operator_subject.cpp operator_pictures.cpp
  USES scvhost_pinn scvhost_operator scvhost_report scvhost_generate
  PRIVATE spdlog::spdlog nlohmann_json::nlohmann_json)
target_include_directories(scvhost_cli SYSTEM PRIVATE ${BOOST_HEADERS})
get_target_property(shipped plugins MANUALLY_ADDED_DEPENDENCIES)
list(JOIN shipped " " shipped)
set_source_files_properties(fingerprint.cpp PROPERTIES
  COMPILE_DEFINITIONS "SCV_SHIPPED_PLUGINS=\" ${shipped} \"")
ship(share/scvhost manifest.schema.json)

add_executable(scvhost main.cpp)
target_link_libraries(scvhost PRIVATE scvhost_cli CLI11::CLI11 spdlog::spdlog)
add_dependencies(scvhost plugins)
target_compile_definitions(scvhost PRIVATE SCV_VERSION="${PROJECT_VERSION}")
