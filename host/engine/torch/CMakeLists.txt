target_sources(scvhost_engine PRIVATE engine.cpp interpreter.cpp kernel.cpp plan.cpp sweep.cpp
                                      unfolding.cpp)

add_subdirectory(cuda)
if(NOT TARGET LibTorch::cuda)
  target_sources(scvhost_engine PRIVATE no_cuda.cpp)
endif()
