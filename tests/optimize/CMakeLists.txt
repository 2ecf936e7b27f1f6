host_test(optimize SOURCES optimizers_test.cpp schedules_test.cpp USES scvhost_train)
