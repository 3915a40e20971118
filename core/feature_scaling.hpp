// One scaling for every graph, which depends on neither the units of a column nor how the features were stored.
//
// Dense features are standardised by column. Sparse ones stay sparse: each column is divided by its largest magnitude,
// and each row is brought to one length, which grows with the mean degree. Averaging over many neighbours who share
// few features shrinks the signal, and with short rows weight decay then wins and the model learns nothing.
#pragma once

#include <vector>

#include "core/graph.hpp"
#include "core/matrix.hpp"

namespace gda {

// How a search may depart from that scaling.
struct ScalingChoices {
  float power = 1;
  float idf = 0;     // sparse columns are weighted by this power of their inverse document frequency
  float length = 1;  // a factor for all values
  auto operator<=>(const ScalingChoices&) const = default;
};

// x becomes (sign(x) * |x|^power - centre) * factor, and then each row gets the length `row_length`, unless that is
// zero.
struct FeatureScaling {
  std::vector<float> centres;  // zeros when rows get a length
  std::vector<float> factors;
  float row_length = 0;
  float power = 1;
};

FeatureScaling fit_scaling(const Features& features, const Graph& graph, const ScalingChoices& choices = {});
// The result is sparse if rows get a length, else dense.
Features scaled(const Features& features, const FeatureScaling& scaling);

// A row of zeros stays.
Features with_row_length(Features features, double length);

}  // namespace gda
