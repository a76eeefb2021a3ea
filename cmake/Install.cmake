# Installing, and the CPack archive. The installed tree can be moved: every path in it is relative.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
option(WTA_BUNDLE "Install the shared libraries that are not the system's beside libwta" ON)

set(bundle_dir ${CMAKE_INSTALL_LIBDIR}/wta)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/wta)
set(system_library "^/(usr/)?lib")

# Left to itself, CMake reserves room for the installed search path by adding empty entries to that
# of the build tree, and the loader takes those for the current directory. So the targets are built
# with both paths, and installing cuts the build tree's part off.
set(build_path ${PROJECT_BINARY_DIR})
foreach(dependency cadical flint glib gmp jansson)
  get_filename_component(directory ${${dependency}_LIBRARY} DIRECTORY)
  if(NOT directory MATCHES ${system_library})
    list(APPEND build_path ${directory})
  endif()
endforeach()
list(REMOVE_DUPLICATES build_path)

function(install_binary target destination)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY ${destination} OUTPUT_VARIABLE lib)
  set(installed_path "$ORIGIN/${lib}:$ORIGIN/${lib}/wta")
  set_target_properties(${target} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${build_path};${installed_path}")
  install(TARGETS ${target} ${ARGN} RUNTIME_DEPENDENCY_SET needed DESTINATION ${destination})
  install(CODE "file(RPATH_SET NEW_RPATH [[${installed_path}]]
    FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${destination}/$<TARGET_FILE_NAME:${target}>\")")
endfunction()

set_target_properties(libwta PROPERTIES EXPORT_NAME wta)
target_include_directories(libwta INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
install_binary(libwta ${CMAKE_INSTALL_LIBDIR} EXPORT targets)
install_binary(wta ${CMAKE_INSTALL_BINDIR})
install_binary(wta-check ${CMAKE_INSTALL_BINDIR})
install(DIRECTORY include/wta TYPE INCLUDE)

if(WTA_BUNDLE)
  install(CODE "if(POLICY CMP0207)\n cmake_policy(SET CMP0207 NEW)\n endif()") # normalised paths
  install(RUNTIME_DEPENDENCY_SET needed DESTINATION ${bundle_dir}
    POST_EXCLUDE_REGEXES ${system_library})
endif()

# The headers expose gmp.h, so a program must compile and link against the GMP that libwta uses.
if(WTA_BUNDLE AND NOT gmp_LIBRARY MATCHES ${system_library})
  install(FILES ${gmp_h_DIRECTORY}/gmp.h DESTINATION ${bundle_dir}/include)
  install(CODE "file(INSTALL [[${gmp_LIBRARY}]] FOLLOW_SYMLINK_CHAIN
    DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${bundle_dir}\")")
  set(gmp_flags [[-L${libdir}/wta -Wl,-rpath,${libdir}/wta -lgmp]])
  set(gmp_include [[-I${libdir}/wta/include]])
else()
  set(gmp_requirement gmp)
endif()

install(EXPORT targets NAMESPACE wta:: FILE wtaTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(wtaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/wtaConfig.cmake ${PROJECT_BINARY_DIR}/wtaConfigVersion.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/wta.pc.in wta.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/wta.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# install_from_help(SCRIPT NAME DESTINATION): a file that cmake/help/SCRIPT.awk makes from what the
# programs say of themselves, at the moment of installing.
function(install_from_help script name destination)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND awk -f [[${PROJECT_SOURCE_DIR}/cmake/help/read.awk]]
                -f [[${PROJECT_SOURCE_DIR}/cmake/help/${script}.awk]]
    WORKING_DIRECTORY [[${PROJECT_BINARY_DIR}]] OUTPUT_FILE [[${PROJECT_BINARY_DIR}/help.${script}]])")
  foreach(installed IN LISTS name)
    install(FILES ${PROJECT_BINARY_DIR}/help.${script} RENAME ${installed} DESTINATION ${destination})
  endforeach()
endfunction()

install_from_help(man "wta.1;wta-check.1" ${CMAKE_INSTALL_MANDIR}/man1)
install_from_help(bash "wta;wta-check" ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_from_help(zsh _wta ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install_from_help(fish "wta.fish;wta-check.fish" ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME wta-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
include(CPack)
