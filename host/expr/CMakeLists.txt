host_library(expr
  SOURCES op.cpp graph.cpp simplify.cpp calculus.cpp complex.cpp functions.cpp scope.cpp parser.cpp
          print.cpp tape.cpp evaluate.cpp callable.cpp spline.cpp interval.cpp
  USES scvhost_base)
