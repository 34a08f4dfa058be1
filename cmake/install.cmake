# What `cmake --install` and the packages hold. Nothing in them names the prefix, so a tree may move.
#
# There are three components: `program` as this build links it, `static-program`, which the
# packages take in its place, and `data`, which is everything else.

install(TARGETS hipwright DESTINATION bin COMPONENT program)

set(generated ${PROJECT_BINARY_DIR}/share)
set(documents share/doc/hipwright)
add_custom_command(
  OUTPUT ${generated}/hipwright.1 ${generated}/hipwright.bash ${generated}/_hipwright
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND hipwright manual > ${generated}/hipwright.1
  COMMAND hipwright completion bash > ${generated}/hipwright.bash
  COMMAND hipwright completion zsh > ${generated}/_hipwright
  DEPENDS hipwright VERBATIM)
add_custom_target(hipwright-manual ALL DEPENDS ${generated}/hipwright.1)
install(FILES ${generated}/hipwright.1 DESTINATION share/man/man1)
install(FILES ${generated}/hipwright.bash DESTINATION share/bash-completion/completions
        RENAME hipwright)
# Debian's zsh looks in the second for packages, and every zsh in the first below /usr/local.
install(FILES ${generated}/_hipwright DESTINATION share/zsh/site-functions)
install(FILES ${generated}/_hipwright DESTINATION share/zsh/vendor-completions)

install(PROGRAMS tool/setup/hipwright-setup DESTINATION bin)
install(FILES tool/setup/common.sh tool/setup/kits.sh DESTINATION lib/hipwright/setup)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${documents})
install(DIRECTORY docs library-samples samples DESTINATION ${documents})

# The parser looks here for <stddef.h> and the other headers that come with a compiler.
file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include resource_headers)
install(DIRECTORY ${resource_headers}/ DESTINATION lib/hipwright/clang/include)

if(NOT TARGET hipwright-static)
  add_custom_target(hipwright-packaged
    COMMAND ${CMAKE_COMMAND} -E echo "The packages need these archives: ${HIPWRIGHT_MISSING_ARCHIVES}"
    COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
  return()
endif()
add_custom_target(hipwright-packaged)
add_dependencies(hipwright-packaged hipwright-static hipwright-manual)
install(TARGETS hipwright-static DESTINATION bin COMPONENT static-program EXCLUDE_FROM_ALL)

# The terms of what is linked in, where the system keeps them as Debian does.
foreach(package llvm-22-dev libfmt-dev libcli11-dev libtree-sitter-dev zlib1g-dev libzstd-dev libc6-dev libstdc++6)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright terms)
    install(FILES ${terms} DESTINATION ${documents}/licences RENAME ${package}
            COMPONENT static-program EXCLUDE_FROM_ALL)
  endif()
endforeach()
install(FILES ${HIPWRIGHT_PYTHON_GRAMMAR}/LICENSE DESTINATION ${documents}/licences
        RENAME tree-sitter-python COMPONENT static-program EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} hipwright static-program /
                                 ${PROJECT_BINARY_DIR} hipwright data /)
set(CPACK_PACKAGE_FILE_NAME hipwright-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "port CUDA to HIP, and check the port")
set(CPACK_PACKAGE_DESCRIPTION
  "Rewrites CUDA sources and their build files as HIP, and says where the port\n"
  "may not behave as the original does. Porting needs neither CUDA nor ROCm.")
list(JOIN CPACK_PACKAGE_DESCRIPTION "" CPACK_PACKAGE_DESCRIPTION)
set(CPACK_PACKAGE_CONTACT "The hipwright project" CACHE STRING "The .deb's Maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, lld-22, clang-tools-22, libopenblas0-serial, libkissfft-dev, git, pre-commit")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
