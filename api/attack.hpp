// Poisons a graph: see docs/attacks.md.
#pragma once

#include <array>
#include <functional>

#include "core/dataset.hpp"
#include "core/progress.hpp"

namespace gda {

enum class AttackMethod { kDice, kMetattack };
inline constexpr std::array<std::string_view, 2> kAttackNames{"dice", "metattack"};

struct AttackOptions {
  AttackMethod method = AttackMethod::kMetattack;
  double rate = 0;  // flips for each edge
  std::uint64_t seed = 0;
  bool tests_degrees = true;  // Metattack's
};

struct AttackReport {
  AttackOptions options;
  Graph graph;
  std::vector<Edge> flips;  // in order
  std::vector<bool> adds;   // for each
  int reused = 0;           // how many of them were known
  double seconds = 0;
  std::string device;
};

// Hears of all the flips every few seconds, and at the end if any are new.
using KeepFlips = std::function<void(const std::vector<Edge>&)>;

// `known` are the flips of the same attack at another rate, or of one that was cut short.
AttackReport attack(Device& device, const Dataset& dataset, const AttackOptions& options, Progress& progress,
                    std::vector<Edge> known = {}, const KeepFlips& keep = {});

}  // namespace gda
