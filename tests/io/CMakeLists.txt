host_test(io SOURCES arrays_test.cpp conventions_test.cpp csv_test.cpp misreading_test.cpp
  workbook_test.cpp writing_test.cpp USES scvhost_io)
