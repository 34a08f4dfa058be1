hipwright_library(nvidia core toolchain ptx executor)

file(GLOB runtime_files CONFIGURE_DEPENDS runtime/*)
hipwright_embed(hipwright_nvidia nvidiaRuntimeFiles ${PROJECT_SOURCE_DIR}/lib ${runtime_files})

# These are compiled when a program is built. The target gives the linters their flags.
add_library(hipwright_nvidia_runtime OBJECT EXCLUDE_FROM_ALL ${runtime_files})
target_link_libraries(hipwright_nvidia_runtime PRIVATE hipwright_options)
