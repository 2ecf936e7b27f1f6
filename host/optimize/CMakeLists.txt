find_package(Eigen3 5 REQUIRED NO_MODULE)

# Without OpenMP, at::parallel_for compiles to a plain call.
host_library(optimize
  SOURCES state.cpp dense.cpp adam.cpp eigenbases.cpp line_search.cpp quasi_newton.cpp lbfgs.cpp
          ssbroyden.cpp rotation.cpp damped_system.cpp levenberg_marquardt.cpp
  USES scvhost_base LibTorch::cpu
  PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
