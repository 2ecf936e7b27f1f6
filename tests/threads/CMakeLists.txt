find_package(OpenMP REQUIRED COMPONENTS CXX)

host_test(threads SOURCES threads_test.cpp USES test_problems OpenMP::OpenMP_CXX)

if(SCV_SANITIZE STREQUAL thread)
  add_executable(planted_race planted_race.cpp)
  target_link_libraries(planted_race PRIVATE OpenMP::OpenMP_CXX)
  add_dependencies(test_threads planted_race)
  add_test(NAME threads_planted_race COMMAND planted_race)
  set_tests_properties(threads_planted_race PROPERTIES
    PASS_REGULAR_EXPRESSION "data race.*planted_race.cpp")

  # Archer tells ThreadSanitizer of OpenMP's barriers. conda-forge ships it renamed.
  find_library(ARCHER_LIBRARY NAMES archer libarcher.so.bak REQUIRED)
  set_property(TEST threads threads_planted_race PROPERTY ENVIRONMENT
    OMP_TOOL_LIBRARIES=${ARCHER_LIBRARY}
    TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/suppressions.txt)
endif()
