// What the commands on a collection print for people.
#pragma once

#include "api/collections/reports.hpp"

namespace gda::cli {

std::string table(const Collection& collection);
std::string table(const Collection& collection, const CollectionTrainReport& report);
std::string table(const Collection& collection, const CollectionSearchReport& report);
std::string table(const Collection& collection, const SwapReport& report);
inline std::string table(const GraphLabels& labels) { return predictions_csv(labels); }

}  // namespace gda::cli
