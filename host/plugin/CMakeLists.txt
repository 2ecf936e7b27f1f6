host_library(plugin SOURCES registry.cpp instance.cpp host_table.cpp calls.cpp functions.cpp
                            sample_layout.cpp trials.cpp
  USES scv::sdk scvhost_expr scvhost_manifest PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(scvhost_plugin SYSTEM PRIVATE ${BOOST_HEADERS})
target_compile_definitions(scvhost_plugin PRIVATE BOOST_DLL_USE_STD_FS)
