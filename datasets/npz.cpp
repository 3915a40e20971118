#include "datasets/npz.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <charconv>
#include <cstdint>
#include <memory>

#include "datasets/input.hpp"
#include "datasets/zip.hpp"

namespace gda {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::string_view kSuffix = ".npy";

std::string_view between(std::string_view text, std::string_view opening, char closing) {
  const auto start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

// After the magic come two version bytes, the header's length, and the header: a Python dict ending in a line feed.
Array parse_npy(const std::string& origin, std::string_view bytes) {
  const auto start = bytes.find("{'", kMagic.size());
  const auto end = bytes.find('\n', start);
  if (!bytes.starts_with(kMagic) || end == std::string_view::npos) refuse(origin, "is not a NumPy array");
  const std::string_view header = bytes.substr(start, end - start);
  Array array{.origin = origin,
              .type = std::string(between(header, "'descr': '", '\'')),
              .column_major = between(header, "'fortran_order': ", ',') == "True",
              .bytes = bytes.substr(end + 1)};
  const std::string_view shape = between(header, "'shape': (", ')');
  for (auto at = shape.find_first_not_of(' '); at != std::string_view::npos;) {
    const auto [next, error] = std::from_chars(&shape[at], shape.data() + shape.size(), array.shape.emplace_back());
    if (error != std::errc()) refuse(origin, "has the unreadable shape {}", excerpt(shape));
    at = shape.find_first_not_of("L, ", next - shape.data());  // Python 2 wrote 5L
  }
  return array;
}

template <class T>
std::string npy_of(std::string_view type, std::string_view shape, std::span<const T> values) {
  constexpr int kHeaderSize = 118;  // so that the values start at byte 128, aligned as NumPy asks
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  std::string bytes = fmt::format("{}\1{:c}{:c}{:c}{:{}}\n", kMagic, 0, kHeaderSize, 0, header, kHeaderSize - 1);
  return bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

template <class T>
std::string npy_of(std::string_view type, std::span<const T> values) {
  return npy_of(type, fmt::format("{},", values.size()), values);
}

la_ssize_t append_to_string(archive* /*zip*/, void* text, const void* bytes, std::size_t size) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
  return static_cast<la_ssize_t>(size);
}

}  // namespace

Npz::Npz(const std::filesystem::path& file) : origin_(file.string()) {
  ZipReader zip(file, "an npz file");
  while (const std::optional<std::string> path = zip.next()) {
    const bool is_array = path->ends_with(kSuffix);
    const std::string name = path->substr(0, path->size() - (is_array ? kSuffix.size() : 0));
    if (contains(name)) refuse(origin_, "holds {} twice; save it again", excerpt(name));
    std::string& bytes = members_[name].bytes;
    // Refuses an oversized array before unpacking it.
    if (zip.read_more(bytes) && is_array) parse_npy(fmt::format("{}, array {}", origin_, excerpt(name)), bytes).size();
    while (zip.read_more(bytes)) continue;
  }
}

Array Npz::array(const std::string& name) {
  if (!contains(name)) refuse(origin_, "has no array {}; its other arrays are [{}]", name, listed(unread()));
  Member& member = members_.at(name);
  member.was_read = true;
  return parse_npy(fmt::format("{}, array {}", origin_, excerpt(name)), member.bytes);
}

std::vector<std::string> Npz::unread() const {
  std::vector<std::string> names;
  for (const auto& [name, member] : members_) {
    if (!member.was_read) names.push_back(name);
  }
  return names;
}

std::string npy_bytes(const Matrix& matrix) {
  return npy_of<float>("<f4", fmt::format("{}, {}", matrix.rows, matrix.columns), matrix.values);
}
std::string npy_bytes(const std::vector<float>& values) { return npy_of<float>("<f4", values); }
std::string npy_bytes(const std::vector<int>& values) { return npy_of<int>("<i4", values); }
std::string npy_bytes(const std::string& bytes) { return npy_of<char>("|u1", bytes); }

std::string npz_bytes(const NpyArrays& arrays) {
  std::string zipped;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_zip_set_compression_store(zip.get());
  archive_write_set_bytes_per_block(zip.get(), 0);
  ensure(archive_write_open(zip.get(), &zipped, nullptr, append_to_string, nullptr) == ARCHIVE_OK, "a zip opens");
  for (const auto& [name, bytes] : arrays) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), fmt::format("{}{}", name, kSuffix).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), std::ssize(bytes));
    ensure(archive_write_header(zip.get(), entry.get()) == ARCHIVE_OK &&
               archive_write_data(zip.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
           "a zip takes an array");
  }
  ensure(archive_write_close(zip.get()) == ARCHIVE_OK, "a zip closes");
  return zipped;
}

}  // namespace gda
