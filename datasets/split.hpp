#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/dataset.hpp"

namespace gda {

Split sorted_split(std::vector<int> train, std::vector<int> val, std::vector<int> test);

// 60/20/20 within each class. Unlabelled nodes are left out.
Split stratified_split(std::span<const int> labels, int classes, std::uint64_t seed);

// Of those items: each is tested in one of the splits, and a tenth of each class of the rest is for validation.
std::vector<Split> stratified_folds(std::span<const int> items, std::span<const int> labels, int folds,
                                    std::uint64_t seed);

// JSON with the lists idx_train, idx_val and idx_test.
Split read_split(const std::filesystem::path& file);
std::string split_json(const Split& split);

}  // namespace gda
