// The best recipe: tunes the plain model and one without edges, searches for augmentation from the better of them, and
// then lets communities differ. See docs/search.md.
#pragma once

#include "rl/best/climb.hpp"

namespace gda {

// In trainings: more for a graph on which they are cheap.
double default_budget(const Graph& graph, const Features& features);

struct RecipeSettings {
  std::vector<Operation> operations;
  bool between_communities = true;
  SearcherKind searcher = SearcherKind::kEs;
  Limits limits;
};

struct Findings {
  Policy tuned;
  std::optional<Policy> edgeless;  // unless the backbone reads nothing but edges
  Policy chosen;                   // `tuned`, if no augmentation beat it
  std::vector<JournalEntry> journal;
  double seconds_per_epoch = 0;
};

// `features` are as the user gave them, and `start` is the policy that changes nothing.
Findings find_best(Device& device, PolicyTrainer& trainer, const Features& features, const Task& task,
                   const Policy& start, const RecipeSettings& settings, Progress& progress);

}  // namespace gda
