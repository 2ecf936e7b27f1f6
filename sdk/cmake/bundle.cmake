# Run by `./scv install`. Copies the libraries that the program takes from the build environment,
# and points it at the copies, so that the installation outlives the checkout.
cmake_policy(VERSION 4.4)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
     CONFLICTING_DEPENDENCIES_PREFIX conflicting POST_EXCLUDE_REGEXES "^/(usr/)?lib(64)?/")
# Conda's libraries reach one file by several paths.
foreach(name ${conflicting_FILENAMES})
  list(GET conflicting_${name} 0 library)
  list(APPEND libraries ${library})
endforeach()
file(INSTALL ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/scvhost/runtime
     FOLLOW_SYMLINK_CHAIN)
file(RPATH_SET FILE $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/scvhost
     NEW_RPATH "$ORIGIN/../lib/scvhost/runtime")
