find_package(hwy 1.4 REQUIRED)

# The benchmarks use these too.
add_library(test_problems STATIC oracle.cpp lowered.cpp)
target_link_libraries(test_problems PUBLIC scvhost_engine PRIVATE scv::sdk)
target_compile_options(test_problems PRIVATE -O0)

host_test(engine SOURCES variants.cpp emulator.cpp parity_test.cpp ops_test.cpp device_test.cpp
  blends_test.cpp
  USES test_problems hwy::hwy ${CMAKE_DL_LIBS})
target_compile_definitions(test_engine PRIVATE SCV_COMPILER="${CMAKE_CXX_COMPILER}")

if(TARGET scvhost_nvrtc)
  host_test(nvrtc SOURCES cuda/compiler_test.cpp USES test_problems scvhost_nvrtc)
endif()
