host_test(dataset SOURCES block_test.cpp formats_test.cpp prediction_test.cpp USES scvhost_dataset)
add_dependencies(test_dataset plugins)
# For the sake of PyTorch's wheel, as in host/engine/torch.
target_link_options(test_dataset PRIVATE $<TARGET_PROPERTY:scvhost_engine,INTERFACE_LINK_OPTIONS>)
