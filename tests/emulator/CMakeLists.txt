# The real CUDA sources, built by the host compiler against stand-in headers, with sanitizers.
find_package(Boost REQUIRED COMPONENTS context)

set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
set(kernels ${GDA_CUDA_SOURCES})
list(FILTER kernels INCLUDE REGEX "\\.cu$")
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
set_source_files_properties(${GDA_CUDA_SOURCES} cublas.cpp runtime.cpp PROPERTIES COMPILE_OPTIONS "${sanitize};-O2;-g1")
set_source_files_properties(threads.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_library(gda_cuda_emulated STATIC ${GDA_CUDA_SOURCES} cublas.cpp runtime.cpp threads.cpp)
target_include_directories(gda_cuda_emulated PUBLIC include)
target_link_libraries(gda_cuda_emulated PRIVATE Boost::context)
target_link_options(gda_cuda_emulated INTERFACE ${sanitize})
