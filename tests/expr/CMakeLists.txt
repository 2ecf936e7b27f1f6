host_test(expr
  SOURCES interval_test.cpp parser_test.cpp functions_test.cpp properties_test.cpp spline_test.cpp
  USES scvhost_expr scv::sdk)
