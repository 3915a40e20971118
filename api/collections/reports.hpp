// What the commands on a collection report: see docs/collections.md.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "api/collections/commands.hpp"
#include "api/collections/swap.hpp"

namespace gda {

struct CollectionCounts {
  explicit CollectionCounts(const Collection& collection);
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  int features = 0;  // that the usual model gets
};

std::string report_json(const Collection& collection);
std::string report_json(const Collection& collection, const CollectionTrainReport& report);
std::string report_json(const Collection& collection, const CollectionSearchReport& report);
std::string report_json(const Collection& collection, const SwapReport& report);
std::string report_json(const GraphLabels& labels);

nlohmann::ordered_json decisions_json(const GraphPolicy& policy);
std::string predictions_csv(const GraphLabels& labels);
std::string journal_jsonl(const std::vector<GraphJournalEntry>& journal);

}  // namespace gda
