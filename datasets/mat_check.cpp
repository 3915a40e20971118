#include "datasets/mat_check.hpp"

#define ZLIB_CONST
#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "datasets/input.hpp"

namespace gda {
namespace {

struct Element {
  matio_types type;
  std::string_view bytes;
};

class Checker {
 public:
  explicit Checker(std::string origin) : origin_(std::move(origin)) {}

  void check_variables(std::string_view rest) const {
    while (!rest.empty()) {
      const Element element = take(rest);
      if (element.type == MAT_T_COMPRESSED) {
        const std::string inflated = inflate_whole(element.bytes);
        std::string_view inner = inflated;
        check_variable(take(inner));
      } else {
        check_variable(element);
      }
    }
  }

 private:
  void require(bool holds) const {
    if (!holds) refuse(origin_, "is cut short or damaged; get a fresh copy");
  }

  std::uint32_t word(std::string_view bytes, std::size_t index) const {
    std::uint32_t value = 0;
    require(bytes.size() / sizeof value > index);
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return value;
  }

  // A tag is a word of type and a word of size, or half a word of each before at most four bytes.
  Element take(std::string_view& rest) const {
    const std::uint32_t tag = word(rest, 0);
    const bool is_small = tag > 0xffff;
    const std::size_t start = is_small ? 4 : 8;
    const std::size_t size = is_small ? tag >> 16 : word(rest, 1);
    require((tag & 0xffff) <= MAT_T_UTF32 && start + size <= rest.size() && (!is_small || size <= 4));
    const Element element{static_cast<matio_types>(tag & 0xffff), rest.substr(start, size)};
    const std::size_t padded = element.type == MAT_T_COMPRESSED ? start + size : (start + size + 7) / 8 * 8;
    rest.remove_prefix(std::min(padded, rest.size()));
    return element;
  }

  std::string inflate_whole(std::string_view bytes) const {
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                    .avail_in = static_cast<uInt>(bytes.size())};
    std::string inflated;
    std::string block(1 << 16, '\0');
    int status = inflateInit(&stream);
    while (status == Z_OK && inflated.size() <= UINT32_MAX) {
      stream.next_out = reinterpret_cast<Bytef*>(block.data());
      stream.avail_out = block.size();
      status = inflate(&stream, Z_NO_FLUSH);
      inflated.append(block, 0, block.size() - stream.avail_out);
    }
    inflateEnd(&stream);
    require(status == Z_STREAM_END);
    return inflated;
  }

  // A variable's parts are its flags, its dimensions, its name and then its data.
  void check_variable(Element variable) const {
    require(variable.type == MAT_T_MATRIX);
    std::vector<Element> parts;
    while (!variable.bytes.empty()) parts.push_back(take(variable.bytes));
    require(parts.size() >= 3 && parts[0].type == MAT_T_UINT32 && parts[0].bytes.size() == 8);
    const std::uint32_t matlab_class = word(parts[0].bytes, 0) & 0xff;
    if (matlab_class != MAT_C_CHAR && (matlab_class < MAT_C_SPARSE || matlab_class > MAT_C_UINT64)) {
      // matio descends into these even on its way to another variable.
      refuse(origin_, "holds a cell array, struct or object; save only the matrices Network, Attributes and Label");
    }
    require(parts[1].type == MAT_T_INT32 && parts[1].bytes.size() % 4 == 0 && parts[2].type == MAT_T_INT8);
    if (matlab_class == MAT_C_CHAR) return;

    require(parts.size() >= (matlab_class == MAT_C_SPARSE ? 6 : 4));
    for (std::size_t part = 3; part < parts.size(); ++part) require(Mat_SizeOf(parts[part].type) > 0);
    if (matlab_class == MAT_C_SPARSE) return;
    double size = Mat_SizeOf(parts[3].type);
    for (std::size_t axis = 0; axis < parts[1].bytes.size() / 4; ++axis) size *= word(parts[1].bytes, axis);
    require(size == parts[3].bytes.size());
  }

  std::string origin_;
};

}  // namespace

void check_mat_file(const std::filesystem::path& file) {
  constexpr std::size_t kHeaderSize = 128;
  constexpr std::string_view kVersion5LittleEndian("\0\1IM", 4);
  const std::string bytes = read_file(file);
  if (bytes.size() < kHeaderSize || !std::string_view(bytes).substr(0, kHeaderSize).ends_with(kVersion5LittleEndian)) {
    refuse(file.string(), "is not a MAT file of version 5 to 7; save it with MATLAB's -v7 or scipy.io.savemat");
  }
  Checker(file.string()).check_variables(std::string_view(bytes).substr(kHeaderSize));
}

}  // namespace gda
