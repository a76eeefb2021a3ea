cmake_minimum_required(VERSION 3.25)
project(wta VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Exact synthesis and certification of threshold circuits")

option(WTA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the unit tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE WTA_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wundef
  -Wwrite-strings -Wvla -fno-semantic-interposition
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(WTA_SANITIZE)
  add_compile_options(-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined
    -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Dependencies.cmake)

# The library. Tests link its objects directly, so that they reach what it does not export.
file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.c src/*/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|check)/[^/]*$")
add_library(wta_objects OBJECT ${library_sources})
target_include_directories(wta_objects PUBLIC include src)
target_link_libraries(wta_objects PUBLIC cadical flint gmp glib jansson m)

# This file only guides a search, so its sums may be rounded any way.
set_source_files_properties(src/search/blur.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

add_library(libwta SHARED)
target_include_directories(libwta PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(libwta PRIVATE wta_objects PUBLIC $<BUILD_INTERFACE:gmp>)
target_link_options(libwta PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(libwta PROPERTIES OUTPUT_NAME wta VERSION ${PROJECT_VERSION} SOVERSION 0)

# The command line. Each src/cli/commands/NAME.c defines NAME_command, and commands.def lists them.
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/commands/*.c)
list(TRANSFORM command_sources REPLACE ".*/(.*)\\.c$" "COMMAND(\\1)\n" OUTPUT_VARIABLE commands)
string(JOIN "" commands ${commands})
file(CONFIGURE OUTPUT generated/commands.def CONTENT "${commands}")
add_executable(wta ${cli_sources} ${command_sources})
target_include_directories(wta PRIVATE src/cli ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(wta PRIVATE libwta glib jansson)

# The checker shares no code with the library.
file(GLOB checker_sources CONFIGURE_DEPENDS src/check/*.c)
add_executable(wta-check ${checker_sources})
target_link_libraries(wta-check PRIVATE gmp)
add_custom_target(programs DEPENDS wta wta-check)

include(cmake/Install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_executable(bench-calls bench/calls.c)
  target_link_libraries(bench-calls PRIVATE libwta glib)
endif()
