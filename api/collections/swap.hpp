// Motif swapping as a command.
#pragma once

#include <filesystem>

#include "augment/swap/swapper.hpp"
#include "core/progress.hpp"

namespace gda {

struct SwapOptions {
  Growth growth;
  int motifs = kUsualMotifs;
  bool uses_attributes = true;
};

struct SwapReport {
  int before = 0;
  std::int64_t wanted = 0;
  int made = 0;
  double swap_seconds = 0;
  double seconds = 0;  // with the writing
};

// Appends the new graphs.
SwapReport grow(Device& device, Collection& collection, const SwapOptions& options);

// Then writes all to `out`, which must be new or empty, or with `overwrite` hold a swapped set other than `data`.
SwapReport swap_into(const std::filesystem::path& out, bool overwrite, const std::filesystem::path& data,
                     Device& device, Collection& collection, const SwapOptions& options, Progress& progress);

}  // namespace gda
