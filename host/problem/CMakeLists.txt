find_package(Eigen3 5 REQUIRED NO_MODULE)

host_library(problem
  SOURCES problem.cpp read_domain.cpp read_fields.cpp read_terms.cpp read_locus.cpp read_data.cpp
          read_tables.cpp locus.cpp diagnosis.cpp refusals.cpp sensitivity.cpp wavenumbers.cpp
          scales.cpp counting.cpp orders.cpp identifiability.cpp features.cpp narrow_search.cpp
          switches.cpp foci.cpp pulses.cpp
  USES scvhost_plugin scvhost_model scvhost_io PRIVATE spdlog::spdlog Eigen3::Eigen)
