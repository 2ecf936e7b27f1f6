# Each shipped plugin needs the C and C++ runtimes only, and takes no symbol from the host.
file(GLOB libraries ${FOLDER}/*.so)
if(NOT libraries)
  message(FATAL_ERROR "no plugins in ${FOLDER}")
endif()

foreach(library ${libraries})
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "NEEDED +[^\n]+" needed "${headers}")
  if(NOT needed)
    message(SEND_ERROR "found no dependency of ${library}, not even the C library")
  endif()
  list(FILTER needed EXCLUDE REGEX " (lib(c|m|gcc_s|stdc\\+\\+|pthread|asan|ubsan)\\.so|ld-linux)")
  if(needed)
    message(SEND_ERROR "${library} links to more than the runtimes: ${needed}")
  endif()

  execute_process(COMMAND ${NM} --dynamic --demangle ${library} OUTPUT_VARIABLE symbols
                  COMMAND_ERROR_IS_FATAL ANY)
  if(symbols MATCHES "[^\n]* (scvhost|scv|at|c10|torch)::[^\n]*")
    message(SEND_ERROR "${library} shares a symbol: ${CMAKE_MATCH_0}")
  endif()
endforeach()
