// The CPU's entry points, each of which picks the best instruction set at hand.
#pragma once

#include "core/kernels/kernel.hpp"
#include "core/matrix.hpp"
#include "cpu/parallel.hpp"

namespace gda::cpu {

void run(const MapKernel& kernel, const Worker& worker);
void run(const Spmm& kernel, const Worker& worker);
void run(const DegreeScales& kernel, const Worker& worker);
void run(const Attend& kernel, const Worker& worker);
void run(const Gemm& kernel, const Worker& worker);
std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count);

}  // namespace gda::cpu
