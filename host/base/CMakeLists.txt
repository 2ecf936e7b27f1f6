host_library(base SOURCES memory.cpp names.cpp USES fmt::fmt)
