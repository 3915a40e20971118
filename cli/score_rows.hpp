// The parts of a table that one graph and a collection share.
#pragma once

#include "api/commands.hpp"

namespace gda::cli {

// `unit` is what each of the runs is.
std::string score_header(const std::string& data, const RunSummary& run, int runs, std::string_view unit);
std::string score_row(std::string_view name, const Evaluation& evaluation);
// `items` are what is classified.
std::string verdict(bool augments, const std::optional<Interval>& gain, std::string_view items);
std::string training_cost(const Evaluation& evaluation, const RunSummary& run);
std::string search_cost(bool interrupted, double trainings, const RunSummary& run);

}  // namespace gda::cli
