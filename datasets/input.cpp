#include "datasets/input.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cwchar>
#include <fstream>
#include <locale>

namespace gda {

namespace fs = std::filesystem;

std::string read_file(const fs::path& file) {
  std::error_code error;
  const auto size = fs::file_size(file, error);
  if (error) refuse(file.string(), "cannot be read as a file ({})", error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    refuse(file.string(), "cannot be read; check its permissions");
  }
  return bytes;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    const auto name = entry.path().filename();
    // Hidden files, such as the `._name` twins that macOS leaves, are never the data.
    if (!name.string().starts_with('.')) files.push_back(folder / name);
  }
  if (error) refuse(folder.string(), "cannot be listed ({})", error.message());
  std::ranges::sort(files);
  return files;
}

std::optional<fs::path> find_beside(const fs::path& file, std::string_view name) {
  for (const fs::path& other : files_in(file.parent_path())) {
    if (lower_case(other.filename().string()) == lower_case(name)) return other;
  }
  return std::nullopt;
}

fs::path environment_path(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

std::size_t valid_utf8_length(std::string_view text) {
  const auto* first = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* last = first + text.size();
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::mbstate_t state{};
  // In pieces, since length() returns an int.
  const char8_t* next = first;
  while (const int length = utf8.length(state, next, last, 1 << 20)) next += length;
  // Before GCC 13, length() accepts surrogates, which JSON output does not.
  return std::adjacent_find(first, next, [](char8_t lead, char8_t second) { return lead == 0xed && second >= 0xa0; }) -
         first;
}

std::string_view first_line(std::string_view text) {
  const auto length = std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; }) - text.begin();
  return text.substr(0, length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* first = text.data();
  const char* last = first + text.size();
  const fast_float::parse_options options(fast_float::general, decimal_mark);
  double value = 0;
  const auto [end, error] = fast_float::from_chars_advanced(first, last, value, options);
  if (error != std::errc() || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 60;
  return fmt::format("{:?}{}", text.substr(0, kLength), text.size() > kLength ? "..." : "");
}

std::string listed(const std::vector<std::string>& texts) {
  constexpr std::size_t kShown = 8;
  std::string result;
  for (std::size_t index = 0; index < std::min(texts.size(), kShown); ++index) {
    result += (index == 0 ? "" : ", ") + excerpt(texts[index]);
  }
  return texts.size() > kShown ? fmt::format("{} and {} more", result, texts.size() - kShown) : result;
}

}  // namespace gda
