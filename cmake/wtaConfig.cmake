# find_package(wta) defines the target wta::wta, which brings GMP with it: the copy that was
# installed with libwta, or else the system's.
if(TARGET wta::wta)
  return()
endif()
find_library(wta_GMP_LIBRARY gmp HINTS "${CMAKE_CURRENT_LIST_DIR}/../../wta" NO_CMAKE_PATH)
find_path(wta_GMP_INCLUDE gmp.h HINTS "${CMAKE_CURRENT_LIST_DIR}/../../wta/include" NO_CMAKE_PATH)
find_library(wta_GMP_LIBRARY gmp)
find_path(wta_GMP_INCLUDE gmp.h)
if(NOT wta_GMP_LIBRARY OR NOT wta_GMP_INCLUDE)
  set(wta_FOUND FALSE)
  set(wta_NOT_FOUND_MESSAGE "wta needs GMP, with its header gmp.h.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/wtaTargets.cmake")
target_link_libraries(wta::wta INTERFACE "${wta_GMP_LIBRARY}")
target_include_directories(wta::wta INTERFACE "${wta_GMP_INCLUDE}")
