# dependency(TARGET LIBRARY HEADER... PACKAGE name): an imported target, or a message that says
# what to install. CaDiCaL ships neither a CMake package nor a pkg-config file, so all are found
# the same way, by their files.
function(dependency target library)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" PACKAGE "")
  find_library(${target}_LIBRARY ${library})
  set(found ${${target}_LIBRARY})
  get_filename_component(beside "${found}" DIRECTORY)
  foreach(header IN LISTS arg_UNPARSED_ARGUMENTS)
    string(MAKE_C_IDENTIFIER "${header}_DIRECTORY" directory)
    find_path(${directory} ${header} HINTS "${beside}" PATH_SUFFIXES ${library} ${library}/include)
    list(APPEND includes ${${directory}})
  endforeach()
  if("${found};${includes}" MATCHES "-NOTFOUND")
    message(FATAL_ERROR "wta needs ${arg_PACKAGE}, with its headers. Install it, or install "
      "micromamba and let scripts/run fetch everything in environment.yml.")
  endif()
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${found}" INTERFACE_INCLUDE_DIRECTORIES "${includes}")
endfunction()

dependency(cadical cadical cadical.hpp PACKAGE "CaDiCaL 3.0")
dependency(flint flint flint/arb.h PACKAGE "FLINT 3.1 or later")
dependency(glib glib-2.0 glib.h glibconfig.h PACKAGE "GLib 2.74 or later")
dependency(gmp gmp gmp.h PACKAGE "GMP 6.2 or later")
dependency(jansson jansson jansson.h PACKAGE Jansson)
if(BUILD_TESTING)
  dependency(cmocka cmocka cmocka.h PACKAGE "cmocka (or -DBUILD_TESTING=OFF)")
endif()
