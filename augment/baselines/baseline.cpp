#include "augment/baselines/baseline.hpp"

#include <cmath>

namespace gda {

const std::vector<Method>& methods() {
  static const std::vector<Method> all{{"none"},         dropedge_method(), attrmask_method(),
                                       adaedge_method(), flag_method(),     gaugm_method(),
                                       gaugo_method(),   jaccard_method(),  elastic_method()};
  return all;
}

Dial even_dial(std::string_view name, double least, double most, double tried_step, double step) {
  constexpr double kPlaces = 1e6;  // so that 0.07 is printed as that
  Dial dial{name, least, most, step};
  for (int index = 0; index <= std::lround((most - least) / tried_step); ++index)
    dial.tried.push_back(std::round((least + index * tried_step) * kPlaces) / kPlaces);
  return dial;
}

}  // namespace gda
