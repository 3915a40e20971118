#include "datasets/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gda {
namespace {

constexpr int kMaxHeaderLine = 50;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view space : {std::string_view(" "), std::string_view("\t"), kNoBreakSpace}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

void drop_trailing_blanks(std::vector<std::string>& cells, std::size_t least_size) {
  while (cells.size() > least_size && cells.back().empty()) cells.pop_back();
}

CsvReader::HeaderTest has_columns(const std::vector<std::string_view>& names) {
  return [names](const std::vector<std::string>& cells) {
    return std::ranges::all_of(names, [&](auto name) { return std::ranges::count(cells, name, lower_case) > 0; });
  };
}

}  // namespace

CsvReader::CsvReader(const std::filesystem::path& file, const std::vector<std::string_view>& required, Notes& notes)
    : CsvReader(file, has_columns(required), fmt::format("the columns {}", fmt::join(required, " and ")), notes) {}

CsvReader::CsvReader(const std::filesystem::path& file, const HeaderTest& is_header, std::string_view expected,
                     Notes& notes)
    : origin_(file.string()), text_(read_file(file)) {
  if (const std::size_t valid = valid_utf8_length(text_); valid < text_.size()) {
    row_line_ = 1 + std::count(text_.begin(), text_.begin() + valid, '\n');
    refuse(place(), "is not UTF-8 text; save the file as \"CSV UTF-8\"");
  }
  if (text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
  if (!find_header(is_header)) {
    refuse(origin_, "has no header with {}, separated by commas, semicolons or tabs; it starts with {}", expected,
           excerpt(text_.substr(0, text_.find_first_of("\r\n"))));
  }
  drop_trailing_blanks(header_, 0);
  std::set<std::string> names;
  for (const std::string& name : header_) {
    if (!name.empty() && !names.insert(lower_case(name)).second) {
      refuse(place(), "has two columns named {}; rename or remove one", excerpt(name));
    }
  }
  if (row_line_ > 1) {
    notes.push_back(
        fmt::format("Skipped {} above the header of {}.", counted(row_line_ - 1, "line"), file.filename().string()));
  }
}

bool CsvReader::find_header(const HeaderTest& is_header) {
  // Starting afresh on each line keeps a stray quote in a title from swallowing the header.
  for (Position start; start.offset < text_.size() && start.line <= kMaxHeaderLine; start = position_) {
    for (const char delimiter : {',', ';', '\t'}) {
      position_ = start;
      parser_ = std::make_unique<Parser>(delimiter);
      if (parse_row() != Row::kComplete) continue;
      header_ = cells_;
      if (is_header(header_)) return true;
    }
    position_ = start;
    take_line();
  }
  return false;
}

CsvReader::Parser::Parser(char delimiter) : csv_parser{} {
  csv_init(this, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(this, delimiter);
  csv_set_blk_size(this, 1 << 16);  // a long cell grows by this much at a time
}

std::string_view CsvReader::take_line() {
  const std::string_view line = first_line(std::string_view(text_).substr(position_.offset));
  position_ = {position_.offset + line.size(), position_.line + 1};
  return line;
}

// libcsv counts no lines, so it is fed one at a time.
CsvReader::Row CsvReader::parse_row() {
  const auto add_cell = [](void* text, std::size_t size, void* reader) {
    static_cast<CsvReader*>(reader)->cells_.emplace_back(trimmed({static_cast<const char*>(text), size}));
  };
  const auto end_row = [](int /*ending*/, void* reader) { static_cast<CsvReader*>(reader)->row_is_complete_ = true; };
  if (position_.offset == text_.size()) return Row::kNone;
  cells_.clear();
  row_line_ = position_.line;
  row_is_complete_ = false;
  while (!row_is_complete_ && position_.offset < text_.size()) {
    const std::string_view line = take_line();
    if (csv_parse(parser_.get(), line.data(), line.size(), add_cell, end_row, this) != line.size())
      return Row::kBadQuote;
  }
  return row_is_complete_ || csv_fini(parser_.get(), add_cell, end_row, this) == 0 ? Row::kComplete : Row::kBadQuote;
}

bool CsvReader::next() {
  for (Row row{}; (row = parse_row()) != Row::kNone;) {
    if (row == Row::kBadQuote) {
      refuse(place(), "has a stray or unclosed quote; put such a cell in quotes, and double each quote inside it");
    }
    if (std::ranges::all_of(cells_, &std::string::empty)) continue;
    drop_trailing_blanks(cells_, header_.size());
    if (cells_.size() != header_.size()) {
      refuse(place(), "has {} where the header names {}; {}", counted(std::ssize(cells_), "cell"), header_.size(),
             cells_.size() < header_.size()
                 ? "complete or remove the row"
                 : fmt::format("name every column, and quote any cell that holds {:?}", delimiter()));
    }
    if (cells_ == header_) refuse(place(), "repeats the header; remove this row");
    return true;
  }
  return false;
}

std::optional<int> CsvReader::find_column(std::string_view lower_case_name) const {
  const auto found = std::ranges::find(header_, lower_case_name, lower_case);
  if (found == header_.end()) return std::nullopt;
  return static_cast<int>(found - header_.begin());
}

int CsvReader::required_column(std::string_view lower_case_name) const {
  const auto column = find_column(lower_case_name);
  if (!column) refuse(origin_, "has no column {}", lower_case_name);
  return *column;
}

std::string CsvReader::place() const { return fmt::format("{}, line {}", origin_, row_line_); }

std::string CsvReader::place(int column) const {
  return fmt::format("{}, column {}", place(), excerpt(header_[column]));
}

std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && !parse_number(text);
  std::string cell = fmt::format("{}{}", is_formula ? "'" : "", text);
  // Semicolons and tabs too: a spreadsheet that splits on them would start a new, unguarded cell.
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos && trimmed(cell) == cell) return cell;
  std::string quoted(2 * cell.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
  return quoted;
}

}  // namespace gda
