#include "datasets/array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

namespace gda {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename Wanted, typename Stored>
std::vector<Wanted> convert(const Array& array) {
  const std::size_t size = array.size();
  if (array.bytes.size() != size * sizeof(Stored)) {
    refuse(array.origin, "has {} bytes where its shape ({}) needs {}; the file is damaged, so get a fresh copy",
           array.bytes.size(), fmt::join(array.shape, ", "), size * sizeof(Stored));
  }
  const bool transpose = array.column_major && array.shape.size() == 2;
  std::vector<Wanted> result(size);
  for (std::size_t index = 0; index < size; ++index) {
    Stored stored;
    std::memcpy(&stored, &array.bytes[index * sizeof(Stored)], sizeof(Stored));
    if constexpr (std::is_integral_v<Wanted>) {
      const auto value = static_cast<double>(stored);
      if (value != std::trunc(value) || std::abs(value) > kMaxCount) {
        refuse(array.origin, "holds {} where a whole number of at most {} is needed", value, kMaxCount);
      }
    }
    const std::size_t place = transpose ? index % array.shape[0] * array.shape[1] + index / array.shape[0] : index;
    result[place] = static_cast<Wanted>(+stored);
  }
  return result;
}

template <typename Wanted>
std::vector<Wanted> values_of(const Array& array, int rank) {
  if (std::ssize(array.shape) != rank) {
    refuse(array.origin, "has shape ({}) where {} is needed", fmt::join(array.shape, ", "),
           rank == 1 ? "a vector" : "a matrix");
  }
  const std::string& type = array.type;
  if (type == "<f4") return convert<Wanted, float>(array);
  if (type == "<f8") return convert<Wanted, double>(array);
  if (type == "|i1") return convert<Wanted, std::int8_t>(array);
  if (type == "<i2") return convert<Wanted, std::int16_t>(array);
  if (type == "<i4") return convert<Wanted, std::int32_t>(array);
  if (type == "<i8") return convert<Wanted, std::int64_t>(array);
  if (type == "|u1" || type == "|b1") return convert<Wanted, std::uint8_t>(array);
  if (type == "<u2") return convert<Wanted, std::uint16_t>(array);
  if (type == "<u4") return convert<Wanted, std::uint32_t>(array);
  if (type == "<u8") return convert<Wanted, std::uint64_t>(array);
  refuse(array.origin, "has the type {}; store it as little-endian integers, float32 or float64", excerpt(type));
}

}  // namespace

int Array::size() const {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 0 || extent > kMaxCount || count * extent > kMaxCount) {
      refuse(origin, "has shape ({}), but an array holds from 0 to {} values", fmt::join(shape, ", "), kMaxCount);
    }
    count *= extent;
  }
  return static_cast<int>(count);
}

std::vector<int> Array::integers(int rank) const { return values_of<int>(*this, rank); }

std::vector<float> Array::floats(int rank) const { return values_of<float>(*this, rank); }

Matrix Array::matrix() const {
  auto values = floats(2);
  return {static_cast<int>(shape[0]), static_cast<int>(shape[1]), std::move(values)};
}

Csr checked_csr(std::string_view origin, std::span<const int> shape, const Array& offsets, const Array& indices,
                const Array& values, Notes& notes) {
  if (shape.size() != 2 || shape[0] < 0 || shape[1] < 0) refuse(origin, "its shape is not that of a matrix");
  const Csr stored{shape[0], shape[1], offsets.integers(), indices.integers(), values.floats()};
  // The arrays may have spare room beyond the last offset.
  if (std::ssize(stored.offsets) - 1 != stored.rows || stored.offsets.front() != 0 ||
      !std::ranges::is_sorted(stored.offsets) ||
      stored.entries() > std::min(std::ssize(stored.indices), std::ssize(stored.values))) {
    refuse(origin, "its offsets do not fit its shape and entries; save it again as a compressed sparse matrix");
  }

  Csr result{.rows = stored.rows, .columns = stored.columns};
  std::vector<std::pair<int, float>> row_entries;
  int repeats = 0;
  for (int row = 0; row < stored.rows; ++row) {
    row_entries.clear();
    for (int entry = stored.offsets[row]; entry < stored.offsets[row + 1]; ++entry) {
      const int column = stored.indices[entry];
      if (column < 0 || column >= stored.columns) {
        refuse(origin, "holds the index {}, outside 0 to {}", column, stored.columns - 1);
      }
      if (stored.values[entry] != 0) row_entries.emplace_back(column, stored.values[entry]);
    }
    std::ranges::sort(row_entries, {}, &std::pair<int, float>::first);
    for (const auto& [column, value] : row_entries) {
      if (std::ssize(result.indices) > result.offsets.back() && result.indices.back() == column) {
        result.values.back() += value;
        ++repeats;
      } else {
        result.indices.push_back(column);
        result.values.push_back(value);
      }
    }
    result.offsets.push_back(static_cast<int>(result.indices.size()));
  }
  if (repeats > 0) notes.push_back(fmt::format("Added up {} in {}.", counted(repeats, "repeated value"), origin));
  return result;
}

}  // namespace gda
