# Each NAME.c here is a libFuzzer harness, and seeds/NAME/ holds its first inputs. An ordinary build
# only compiles them; scripts/fuzz links each as fuzz_NAME.
option(WTA_FUZZ "Link the harnesses with libFuzzer; needs Clang" OFF)

file(GLOB harnesses CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(fuzz_support STATIC ${CMAKE_CURRENT_LIST_DIR}/support/fuzzing.c)
target_include_directories(fuzz_support PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(fuzz_support PUBLIC wta_objects)

foreach(source IN LISTS harnesses)
  get_filename_component(name ${source} NAME_WE)
  if(WTA_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${source})
  endif()
  # A harness named check... gets the checker, without its main.c, in place of the library.
  if(name MATCHES "^check")
    set(kernel ${checker_sources})
    list(FILTER kernel EXCLUDE REGEX "/main\\.c$")
    target_sources(fuzz_${name} PRIVATE ${kernel})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(fuzz_${name} PRIVATE gmp)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support wta_objects)
  endif()
endforeach()
