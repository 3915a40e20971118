#include "api/reproduce/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace gda {
namespace {

constexpr double kRowWidth = 960;
constexpr double kHeight = 290;
constexpr double kLeft = 55, kRight = 15, kTop = 60, kBottom = kHeight - 50;
// Okabe and Ito's, which the colour-blind can tell apart.
constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000"};

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text)
    result += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : letter == '&' ? "&amp;" : std::string(1, letter);
  return result;
}

std::string label(double x, double y, std::string_view text, std::string_view style = R"(text-anchor="middle")") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, escaped(text));
}

std::string box(double x, double y, double width, double height, std::string_view colour) {
  return fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n", x, y, width,
                     height, colour);
}

// Runs from one round tick to another.
struct Axis {
  explicit Axis(const Chart& chart) {
    double least = chart.lines ? HUGE_VAL : 0;
    double most = -least;
    for (const Series& series : chart.series) {
      for (const double value : series.values) least = std::fmin(least, value), most = std::fmax(most, value);
    }
    if (least > most) least = most = 0;
    const double rough = (most > least ? most - least : 1) / 5;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    first = static_cast<int>(std::floor(least / step));
    last = std::max(first + 1, static_cast<int>(std::ceil(most / step)));
  }
  double y_of(double value) const { return kBottom - (value / step - first) / (last - first) * (kBottom - kTop); }

  double step;
  int first;
  int last;
};

std::string series_marks(const Chart& chart, std::size_t index, const Axis& axis, double slot) {
  const char* colour = kColours[index % kColours.size()];
  const double bar = 0.8 * slot / static_cast<double>(chart.series.size());
  std::string marks;
  std::string points;
  double left = kLeft - slot;
  for (const double value : chart.series[index].values) {
    left += slot;
    if (std::isnan(value)) continue;
    const double y = axis.y_of(value);
    points += fmt::format("{:.1f},{:.1f} ", left + slot / 2, y);
    marks += chart.lines ? box(left + slot / 2 - 3, y - 3, 6, 6, colour)
                         : box(left + 0.1 * slot + bar * static_cast<double>(index), std::min(y, axis.y_of(0)), bar,
                               std::abs(y - axis.y_of(0)), colour);
  }
  return chart.lines ? fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\"/>\n{}",
                                   points, colour, marks)
                     : marks;
}

std::string chart_body(const Chart& chart, double width) {
  const Axis axis(chart);
  const double span = width - kLeft - kRight;
  const double slot = span / static_cast<double>(std::max<std::size_t>(chart.categories.size(), 1));
  std::string text = label(kLeft, 22, chart.title, R"(font-size="14" font-weight="bold")") +
                     label(kLeft + span / 2, kBottom + 38, chart.axis);
  for (int tick = axis.first; tick <= axis.last; ++tick) {
    const double y = axis.y_of(tick * axis.step);
    text += box(kLeft, y - 0.5, span, 1, tick == 0 ? "#555" : "#ddd") +
            label(kLeft - 6, y + 4, fmt::format("{:g}", tick * axis.step), R"(text-anchor="end")");
  }
  for (std::size_t index = 0; index < chart.categories.size(); ++index)
    text += label(kLeft + slot * (static_cast<double>(index) + 0.5), kBottom + 17, chart.categories[index]);
  double legend = kLeft;
  for (std::size_t index = 0; index < chart.series.size(); ++index) {
    text += series_marks(chart, index, axis, slot);
    if (chart.series.size() == 1) continue;
    const std::string& name = chart.series[index].name;
    text +=
        box(legend, 35, 9, 9, kColours[index % kColours.size()]) + label(legend + 12, 44, name, R"(font-size="11")");
    legend += 22 + 6.5 * static_cast<double>(name.size());
  }
  return text;
}

}  // namespace

std::string charts_svg(const std::string& title, const std::vector<Chart>& charts) {
  const auto count = static_cast<int>(charts.size());
  const int rows = (count + 1) / 2;
  const double width = count == 1 ? kRowWidth : kRowWidth / 2;
  std::string text = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {} {}\" font-family=\"sans-serif\" "
      "font-size=\"12\">\n<title>{}</title>\n{}",
      kRowWidth, rows * kHeight, escaped(title), box(0, 0, kRowWidth, rows * kHeight, "#fff"));
  for (int index = 0; index < count; ++index) {
    const auto [row, column] = std::div(index, 2);
    text += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", column * width, row * kHeight,
                        chart_body(charts[index], width));
  }
  return text + "</svg>\n";
}

}  // namespace gda
