// A kernel is plain data that says what to compute; a back end decides how.
#pragma once

#include <cmath>
#include <variant>
#include <vector>

#include "core/kernels/activate.hpp"
#include "core/kernels/adam.hpp"
#include "core/kernels/attention.hpp"
#include "core/kernels/batch.hpp"
#include "core/kernels/batch_norm.hpp"
#include "core/kernels/buffers.hpp"
#include "core/kernels/classify.hpp"
#include "core/kernels/consistency.hpp"
#include "core/kernels/contrast.hpp"
#include "core/kernels/drop_features.hpp"
#include "core/kernels/elastic.hpp"
#include "core/kernels/flips.hpp"
#include "core/kernels/gemm.hpp"
#include "core/kernels/links.hpp"
#include "core/kernels/metrics.hpp"
#include "core/kernels/mix.hpp"
#include "core/kernels/perturb.hpp"
#include "core/kernels/ppo_loss.hpp"
#include "core/kernels/random.hpp"
#include "core/kernels/sample.hpp"
#include "core/kernels/spmm.hpp"

namespace gda {

// The kernels that need no schedule of their own.
using MapKernel =
    std::variant<Tick, FillUniform, Copy, Accumulate, SumRows, Activate, ActivateBackward, Adam, ClipGradients,
                 CrossEntropy, Consistency, Classify, TrackBest, SampleGaussian, SampleGaussianBackward, PairLogits,
                 PositiveLinkLoss, NegativeLinkLoss, PpoPolicyLoss, PpoValueLoss, AddRows, DropFeatures, DropEntries,
                 CountClasses, F1Terms, Margins, RankTerms, HeadScores, TargetGradients, ScoreGradients,
                 HeadScoresBackward, Mix, MixCoefficientGradient, MixSliceGradient, DrawPerturbation, AddSparse,
                 AscendBySign, SamplePairs, SamplePairsBackward, SampleDegrees, ScaleByDegree, SampledSum, PairFactors,
                 RowDots, DivideByLongest, MarkLongest, DivideByLongestBackward, SoftmaxBackward, Teleport, ClipEdges,
                 ClipEdgesBackward, FactorRanges, FlipBounds, PackFactors, TransposeFactors, BestFlips, ClearIdleRows,
                 NextBatch, PlaceRows, GatherInputs, SumNeighbours, Pool, PoolBackward, BatchCrossEntropy, StoreRows,
                 ColumnMoments, NormScales, Normalise, NormaliseBackward, InverseLengths, ContrastSlopes,
                 ContrastBackward>;

using Kernel = std::variant<MapKernel, Spmm, DegreeScales, Attend, Gemm>;
using Kernels = std::vector<Kernel>;

inline Kernels operator+(Kernels first, const Kernels& then) {
  first.insert(first.end(), then.begin(), then.end());
  return first;
}

}  // namespace gda
