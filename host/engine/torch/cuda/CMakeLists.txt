# CMake's CUDAToolkit package looks for nvcc, which nothing here needs. NVIDIA's wheels have no
# unversioned names for their libraries.
set(toolkit PATHS ENV CUDA_HOME /usr/local/cuda)
find_path(NVRTC_HEADERS nvrtc.h ${toolkit} PATH_SUFFIXES include)
find_library(NVRTC_LIBRARY NAMES nvrtc libnvrtc.so.13 NAMES_PER_DIR ${toolkit} PATH_SUFFIXES lib64)

# Wherever NVRTC is installed, the tests compile kernels with it, whatever LibTorch is in use.
if(TARGET LibTorch::cuda OR (NVRTC_HEADERS AND NVRTC_LIBRARY))
  host_library(nvrtc SOURCES compiler.cpp PRIVATE scvhost_io ${NVRTC_LIBRARY})
  target_include_directories(scvhost_nvrtc SYSTEM PRIVATE ${NVRTC_HEADERS})
  set_target_properties(scvhost_nvrtc PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(TARGET LibTorch::cuda)
  find_path(CUDA_RUNTIME_HEADERS crt/host_config.h ${toolkit} PATH_SUFFIXES include REQUIRED)
  find_library(CUDA_RUNTIME_LIBRARY NAMES cudart libcudart.so.13 NAMES_PER_DIR
               ${toolkit} PATH_SUFFIXES lib64 REQUIRED)
  target_sources(scvhost_engine PRIVATE cards.cpp)
  target_include_directories(scvhost_engine SYSTEM PRIVATE ${CUDA_RUNTIME_HEADERS})
  target_link_libraries(scvhost_engine PRIVATE scvhost_nvrtc LibTorch::cuda ${CUDA_RUNTIME_LIBRARY})
endif()
