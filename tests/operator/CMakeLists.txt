host_test(operator SOURCES fourier_test.cpp network_test.cpp model_test.cpp USES scvhost_operator)
add_dependencies(test_operator plugins)
