# Each source file is one library, built as a third party would build it. Data sets are solvers, and
# samplers and functions run during training. The others run once, so they are compiled the quickest
# way, and share one precompiled header.
find_package(Eigen3 5 REQUIRED NO_MODULE)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/scvhost/plugins)
add_custom_target(plugins ALL)

foreach(kind equation condition sampler activation function dataset)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}s/*.cpp)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    scv_add_plugin(${kind}_${name} ${source})
    set_target_properties(${kind}_${name} PROPERTIES DEFINE_SYMBOL "")
    add_dependencies(plugins ${kind}_${name})
    install(TARGETS ${kind}_${name} DESTINATION lib/scvhost/plugins)
    if(kind STREQUAL dataset)
      target_link_libraries(${kind}_${name} PRIVATE Eigen3::Eigen)
      # std::complex then multiplies in line. Eigen vectorises its own loops, and the compiler's
      # attempt slows the FFT by a third.
      target_compile_options(${kind}_${name} PRIVATE -O3 -fcx-limited-range -fno-tree-vectorize)
    elseif(NOT kind MATCHES "sampler|function")
      target_compile_options(${kind}_${name} PRIVATE -O0)
      list(APPEND traced ${kind}_${name})
    endif()
  endforeach()
endforeach()

if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  list(POP_FRONT traced first)
  target_precompile_headers(${first} PRIVATE <scv/scv.hpp>)
  foreach(target ${traced})
    target_precompile_headers(${target} REUSE_FROM ${first})
  endforeach()
endif()

target_include_directories(sampler_sobol SYSTEM PRIVATE ${BOOST_HEADERS})
