host_library(pinn
  SOURCES settings.cpp approximation.cpp evaluator.cpp predictor.cpp reference.cpp collocation.cpp
          footprint.cpp steering.cpp fit.cpp windows.cpp marching.cpp verdict.cpp blind_spots.cpp
          uncertainty.cpp outcome.cpp solver.cpp start.cpp
  USES scvhost_problem scvhost_engine scvhost_train PRIVATE scvhost_sharded spdlog::spdlog)
