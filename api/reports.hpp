// What each command reports, as one JSON object: see docs/commands.md.
#pragma once

#include <filesystem>
#include <string>

#include "api/commands.hpp"

namespace gda {

std::string report_json(const Dataset& dataset);
std::string report_json(const Dataset& dataset, const TrainReport& report);
std::string report_json(const Dataset& dataset, const SearchReport& report);
std::string report_json(const Dataset& dataset, const BestReport& report);
std::string report_json(const Dataset& dataset, const AttackReport& report);
std::string report_json(const Diagnosis& diagnosis);
std::string report_json(const std::filesystem::path& fetched_folder);

// What the rows and columns of a model's weights stand for: the names of the features and classes.
std::string columns_json(const Dataset& dataset, const RunSummary& run);
// JSON Lines: a header, then each episode and each finalist.
std::string journal_jsonl(const SearchResult& search);
std::string journal_jsonl(const Findings& findings);

const char* name_of(Finalist::Kind kind);

}  // namespace gda
