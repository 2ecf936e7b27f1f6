host_test(problem SOURCES terms_test.cpp data_test.cpp refusals_test.cpp features_test.cpp
  USES scvhost_problem)
add_dependencies(test_problem plugins)
