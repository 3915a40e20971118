// A graph's normalised adjacency, applied to 16 vectors at once. Both spectral steps are Chebyshev recurrences of it.
#pragma once

#include "core/graph.hpp"

// Compiles a function for each width of vector, and picks one when the program starts.
#ifdef __x86_64__
#define GDA_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define GDA_VECTORISED
#endif

namespace gda {

inline constexpr int kBlockWidth = 16;

struct alignas(kBlockWidth * sizeof(float)) BlockRow {
  float __attribute__((vector_size(kBlockWidth * sizeof(float)))) lanes;
};
using Block = std::vector<BlockRow>;  // a row for each node

// D^-1/2 A D^-1/2, without loops. An isolated node's row is empty.
Csr normalised_adjacency(const Graph& graph);

// Overwrites `previous` with scale * (matrix - shift) * current - previous.
void next_term(const Csr& matrix, float scale, float shift, const Block& current, Block& previous);

// A wide block has this many rows for each node, which then share the reading of the matrix.
inline constexpr int kWide = 4;

// For each vector, the dot products of its next term with itself and with the current one.
struct WideDots {
  BlockRow with_itself[kWide];
  BlockRow with_current[kWide];
};

// The same without a shift, for wide blocks.
WideDots next_wide_term(const Csr& matrix, float scale, const Block& current, Block& previous);

}  // namespace gda
