cmake_minimum_required(VERSION 3.25)
project(edge_detector LANGUAGES CXX CUDA)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
find_package(CUDAToolkit REQUIRED)

add_library(filters STATIC src/filters.cu src/device_image.cpp)
target_include_directories(filters PUBLIC include)
target_link_libraries(filters PUBLIC CUDA::cudart)

add_executable(edge-detector src/main.cpp)
target_link_libraries(edge-detector PRIVATE filters)
