hipwright_test()

# verify compiles this when PyTorch is imported. The target tells the linters its flags.
set(cache $ENV{HOME}/.cache/hipwright)
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(cache $ENV{XDG_CACHE_HOME}/hipwright)
endif()
add_library(torch_device OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/lib/verify/python/site/hipwright_verify/torch_device.cpp)
target_compile_definitions(torch_device PRIVATE VENDOR=cuda)
target_include_directories(torch_device SYSTEM PRIVATE ${cache}/python-1/include)
target_link_libraries(torch_device PRIVATE hipwright_options)
