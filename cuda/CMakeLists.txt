# The tests compile the same sources for the emulator, with or without the CUDA Toolkit.
set(sources attention.cu device.cpp gemm.cpp map.cu spmm.cu top_pairs.cu)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE GDA_CUDA_SOURCES)
set(GDA_CUDA_SOURCES ${GDA_CUDA_SOURCES} PARENT_SCOPE)

if(NOT CMAKE_CUDA_COMPILER_LOADED)
  return()
endif()

add_library(gda_cuda MODULE ${sources})
target_link_libraries(gda_cuda PRIVATE CUDA::cudart_static CUDA::cublas)
target_compile_options(gda_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-ftz=true>")
# Only the module's own folder and the toolkit's are searched for cuBLAS before the system's.
set_target_properties(gda_cuda PROPERTIES BUILD_RPATH "$ORIGIN")
