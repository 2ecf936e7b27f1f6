# Defines LibTorch::cpu and, if that LibTorch has CUDA, LibTorch::cuda.
# LibTorch's own package enables the CUDA language, and so needs an nvcc that accepts the host's
# compiler. scvhost compiles its kernels at run time, and needs only headers and libraries.
find_path(LibTorch_INCLUDE_DIR torch/headeronly/version.h)
find_library(LibTorch_CPU_LIBRARY torch_cpu)
if(LibTorch_INCLUDE_DIR)
  file(STRINGS ${LibTorch_INCLUDE_DIR}/torch/headeronly/version.h LibTorch_VERSION
       REGEX "\"[0-9.]+\"")
  string(REGEX MATCH "[0-9.]+" LibTorch_VERSION "${LibTorch_VERSION}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch VERSION_VAR LibTorch_VERSION
                                  REQUIRED_VARS LibTorch_CPU_LIBRARY LibTorch_INCLUDE_DIR)
cmake_path(GET LibTorch_CPU_LIBRARY PARENT_PATH torch_folder)

add_library(LibTorch::cpu INTERFACE IMPORTED)
target_include_directories(LibTorch::cpu INTERFACE ${LibTorch_INCLUDE_DIR}
                                                   ${LibTorch_INCLUDE_DIR}/torch/csrc/api/include)
# The libraries in PyTorch's wheel export their own copy of std::filesystem, whose remove_all
# crashes. The standard library must come before them.
target_link_options(LibTorch::cpu INTERFACE
  "$<$<LINK_LANG_AND_ID:CXX,GNU>:LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state>")
target_link_libraries(LibTorch::cpu INTERFACE ${LibTorch_CPU_LIBRARY} ${torch_folder}/libc10.so)

if(EXISTS ${torch_folder}/libtorch_cuda.so)
  add_library(LibTorch::cuda INTERFACE IMPORTED)
  target_link_libraries(LibTorch::cuda INTERFACE ${torch_folder}/libtorch_cuda.so
                                                 ${torch_folder}/libc10_cuda.so LibTorch::cpu)
endif()
