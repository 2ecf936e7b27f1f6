host_test(dataset SOURCES block_test.cpp formats_test.cpp prediction_test.cpp USES scvhost_dataset)
add_dependencies(test_dataset plugins)
