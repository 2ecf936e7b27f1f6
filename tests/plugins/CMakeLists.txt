host_test(plugins
  SOURCES traced.cpp equations_test.cpp conditions_test.cpp samplers_test.cpp activations_test.cpp
          functions_test.cpp
  USES scvhost_plugin)
add_dependencies(test_plugins plugins)

find_package(HighFive 3 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
host_test(generate SOURCES traced.cpp generate_test.cpp datasets_test.cpp
  USES scvhost_generate scvhost_io HighFive::HighFive OpenMP::OpenMP_CXX)
target_compile_options(test_generate PRIVATE -U_FORTIFY_SOURCE) # HDF5 sets it, and it needs -O
add_dependencies(test_generate dataset_burgers dataset_darcy dataset_diffusion_reaction
                 dataset_navier_stokes dataset_shallow_water)

add_test(NAME plugins_stand_alone COMMAND ${CMAKE_COMMAND} -DCMAKE_OBJDUMP=${CMAKE_OBJDUMP}
  -DNM=${CMAKE_NM} -DFOLDER=${PROJECT_BINARY_DIR}/lib/scvhost/plugins
  -P ${CMAKE_CURRENT_SOURCE_DIR}/stand_alone.cmake)
