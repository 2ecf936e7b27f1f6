host_library(dataset SOURCES grid.cpp USES scvhost_io scvhost_plugin)
