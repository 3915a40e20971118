// What every reader needs: a file's bytes, the size limits, and the wording of errors and notes.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace gda {

// Indices are 32-bit, a CSR has one more offset than rows, and a graph stores each edge twice.
inline constexpr int kMaxCount = std::numeric_limits<int>::max() - 1;
inline constexpr int kMaxEdges = kMaxCount / 2;

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

using Notes = std::vector<std::string>;

// `origin` names the file, and the place in it where there is one.
template <typename... Args>
[[noreturn]] void refuse(std::string_view origin, fmt::format_string<Args...> cause, Args&&... args) {
  throw InputError(fmt::format("{}: {}", origin, fmt::format(cause, std::forward<Args>(args)...)));
}

std::string read_file(const std::filesystem::path& file);
// In ascending order.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);
// The file called `name`, in any letter case, in the folder of `file`.
std::optional<std::filesystem::path> find_beside(const std::filesystem::path& file, std::string_view name);
// Empty if the variable is not set.
std::filesystem::path environment_path(const char* variable);

// How many leading bytes of `text` are UTF-8.
std::size_t valid_utf8_length(std::string_view text);
// With its ending, which is LF, CRLF or CR.
std::string_view first_line(std::string_view text);
// The value of `text` if all of it is one finite number.
std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');
std::string lower_case(std::string_view text);
// In lower-case hex.
std::string sha256(std::string_view bytes);

// "1 edge", "2 edges".
std::string counted(std::int64_t count, std::string_view noun);
// Text from a file, quoted, escaped and cut short for a message.
std::string excerpt(std::string_view text);
// Excerpts of the first few.
std::string listed(const std::vector<std::string>& texts);

}  // namespace gda
