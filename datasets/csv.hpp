// CSV as people and spreadsheets save it: UTF-8, with commas, semicolons or tabs.
#pragma once

#include <csv.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/input.hpp"

namespace gda {

class CsvReader {
 public:
  using HeaderTest = std::function<bool(const std::vector<std::string>& cells)>;

  // The header is the first row that has the `required` lower-case names, and the delimiter the one that reveals them.
  CsvReader(const std::filesystem::path& file, const std::vector<std::string_view>& required, Notes& notes);
  // For headers with no fixed names. `expected` words the test for an error.
  CsvReader(const std::filesystem::path& file, const HeaderTest& is_header, std::string_view expected, Notes& notes);

  char delimiter() const { return static_cast<char>(csv_get_delim(parser_.get())); }
  const std::vector<std::string>& header() const { return header_; }
  // Matches the header in any letter case.
  std::optional<int> find_column(std::string_view lower_case_name) const;
  int required_column(std::string_view lower_case_name) const;

  // Moves to the next row that is not empty. Its cells are trimmed, and it has one for every named column.
  bool next();
  const std::string& cell(int column) const { return cells_[column]; }
  const std::vector<std::string>& cells() const { return cells_; }
  // The file and the line on which the row starts, for messages.
  std::string place() const;
  std::string place(int column) const;

 private:
  enum class Row { kComplete, kBadQuote, kNone };
  struct Position {
    std::size_t offset = 0;
    std::int64_t line = 1;
  };

  struct Parser : csv_parser {
    explicit Parser(char delimiter);
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;
    ~Parser() { csv_free(this); }
  };

  bool find_header(const HeaderTest& is_header);
  std::string_view take_line();
  Row parse_row();

  std::string origin_;
  std::string text_;
  std::unique_ptr<Parser> parser_;
  Position position_;
  std::int64_t row_line_ = 0;
  bool row_is_complete_ = false;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
};

// One output cell: quoted where needed, and with an apostrophe before anything a spreadsheet would run as a formula.
std::string csv_text(std::string_view text);

}  // namespace gda
