find_package(hwy 1.4 REQUIRED)

target_sources(scvhost_engine PRIVATE engine.cpp executor.cpp sweep.cpp kernels.cpp)
target_link_libraries(scvhost_engine PRIVATE hwy::hwy)
set_source_files_properties(kernels.cpp TARGET_DIRECTORY scvhost_engine
                            PROPERTIES COMPILE_OPTIONS -O3)
