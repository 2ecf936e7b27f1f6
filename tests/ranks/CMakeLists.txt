find_package(MPI COMPONENTS C)

if(MPI_FOUND)
  host_test(ranks SOURCES sharded_test.cpp jobs_test.cpp ../cli/program.cpp
    USES scvhost_sharded test_problems scvhost_manifest scvhost_io scvhost_model)
  target_compile_definitions(test_ranks PRIVATE SCV_MPIRUN="${MPIEXEC_EXECUTABLE}")
  add_dependencies(test_ranks scvhost)
  # Under AddressSanitizer: Open MPI leaks, and would overwrite the sanitizer's own mmap.
  set_tests_properties(ranks PROPERTIES
    ENVIRONMENT "LSAN_OPTIONS=detect_leaks=0;OMPI_MCA_memory=^patcher")
endif()
