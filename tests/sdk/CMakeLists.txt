find_package(nlohmann_json 3.12 REQUIRED)

host_test(sdk
  SOURCES workspace.cpp abi_test.cpp check_test.cpp scaffold_test.cpp schema_test.cpp
          callbacks_test.cpp
  USES scvhost_base scv::sdk nlohmann_json::nlohmann_json)
target_compile_definitions(test_sdk PRIVATE SCV_FIXTURES="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test_sdk scvhost)

# fixture(NAME SOURCE HEADERS definition...): a library for these tests to load. They are built in
# the oldest standards that the SDK promises.
function(fixture name source headers)
  add_library(fixture_${name} MODULE ${source})
  set_target_properties(fixture_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                                                   C_STANDARD 99 CXX_STANDARD 17)
  target_include_directories(fixture_${name} PRIVATE ${headers})
  target_compile_definitions(fixture_${name} PRIVATE ${ARGN})
  target_compile_options(fixture_${name} PRIVATE -O0)
  add_dependencies(test_sdk fixture_${name})
endfunction()

# The tests build the templates as `plugin new` writes them. This tells the linter how.
file(GLOB templates ${PROJECT_SOURCE_DIR}/sdk/templates/*.cpp)
add_library(templates OBJECT ${templates})
target_link_libraries(templates PRIVATE scv::sdk)

# v2/ is the header as version 2 was released. It is never edited.
set(today ${PROJECT_SOURCE_DIR}/sdk/include)
fixture(released "decay.c;layout.c" v2)
fixture(no_plugin layout.c ${today})
fixture(twin decay.c ${today})
fixture(newer decay.c ${today} ABI_VERSION=99)
fixture(short decay.c ${today} DECLARATION_SIZE=16)
fixture(built_in decay.c ${today} FUNCTION_NAME="sin")
fixture(faulty faulty.cpp ${today} _GLIBCXX_USE_CXX11_ABI=0)
