find_package(hwy 1.4 REQUIRED)

host_library(operator
  SOURCES stencil.cpp stencil_kernel.cpp gradients.cpp resampling.cpp fractional_fourier.cpp
          parameters.cpp layers.cpp kernels.cpp networks.cpp surrogate.cpp mapping.cpp examples.cpp
          scoring.cpp learning.cpp settings.cpp learner.cpp forecasts.cpp
  USES scvhost_dataset scvhost_engine scvhost_train
  PRIVATE scvhost_sharded hwy::hwy nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
set_source_files_properties(stencil_kernel.cpp PROPERTIES COMPILE_OPTIONS -O3)
