host_library(train SOURCES pace.cpp plan.cpp training.cpp
  USES scvhost_optimize scvhost_manifest scvhost_ranks)
