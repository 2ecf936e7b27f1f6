host_test(cli
  SOURCES program.cpp input_test.cpp solving_test.cpp results_test.cpp resume_test.cpp
          faults_test.cpp automatic_test.cpp shipped_test.cpp operator_test.cpp
          honesty_test.cpp lost_work_test.cpp
  USES scvhost_manifest scvhost_io scvhost_model)
add_dependencies(test_cli scvhost)

host_test(disk SOURCES program.cpp disk_test.cpp USES scvhost_manifest scvhost_io scvhost_model)
add_dependencies(test_disk scvhost)
set_tests_properties(disk PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
