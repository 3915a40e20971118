// The GPU's entry points. Each launches on `stream` for all members at once, and can be captured in a CUDA graph.
#pragma once

#include <cublas_v2.h>

#include "cuda/runtime.hpp"

namespace gda::cuda {

struct Queue {
  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;  // set to the same stream
  Members members;
};

void check(cublasStatus_t status, const char* action);

void run(const MapKernel& kernel, const Queue& queue);
void run(const Spmm& kernel, const Queue& queue);
void run(const DegreeScales& kernel, const Queue& queue);
void run(const Attend& kernel, const Queue& queue);
void run(const Gemm& kernel, const Queue& queue);

// Waits for its result, so it cannot be captured. `room` is how many pairs may pile up between two sorts.
std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count, cudaStream_t stream,
                                  std::size_t room = 1 << 22);

}  // namespace gda::cuda
