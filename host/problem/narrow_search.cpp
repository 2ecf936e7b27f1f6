#include "host/problem/narrow_search.hpp"

#include <cmath>
#include <ranges>
#include <scv/random.hpp>

namespace scvhost {
namespace {

using Point = std::vector<double>;

constexpr std::size_t usual_points = 512, most_boxes = 256;
constexpr double finest = 0x1p-44;

/// A smooth bump ends where it has fallen to this share of its height.
constexpr double foot = 1e-7;

Point middle_of(const Intervals& box) {
  Point point;
  for (const Interval side : box) point.push_back(side.middle());
  return point;
}

struct Cell {
  double excess;  ///< Of its bounds, over the usual range
  std::size_t depth;
  Intervals box;

  friend bool operator<(const Cell& a, const Cell& b) {
    return std::pair(a.excess, a.depth) < std::pair(b.excess, b.depth);
  }
};

class Search {
 public:
  Search(const std::function<Interval(const Intervals&)>& bounds, std::size_t dimension)
      : bounds_(bounds) {
    scv::Random random(0, 0);
    std::vector<double> values;
    for (std::size_t n = 0; n < usual_points; ++n) {
      Intervals point(dimension);
      for (Interval& x : point) x.min = x.max = random.uniform();
      if (const double value = bounds(point).middle(); std::isfinite(value))
        values.push_back(value);
    }
    if (values.size() < usual_points / 2) return;
    std::ranges::sort(values);
    const auto rare = static_cast<std::size_t>(narrow_share * static_cast<double>(values.size()));
    const Interval seen{values[rare], values[values.size() - 1 - rare]};
    const double margin = seen.width() + 1e-12 * std::abs(seen.middle());
    usual_ = {seen.min - margin, seen.max + margin};
    push(Intervals(dimension, {0, 1}), 0);
  }

  NarrowParts run(std::size_t effort) {
    NarrowParts found;
    std::size_t last_find = 0;
    while (!cells_.empty() && cells_.front().excess > least_excess_) {
      if (calls_ > effort || found.boxes.size() == most_boxes) {
        found.has_more = 2 * last_find > calls_;
        break;
      }
      std::ranges::pop_heap(cells_, std::less());
      const Cell cell = std::move(cells_.back());
      cells_.pop_back();
      const Point middle = middle_of(cell.box);
      const double height = excess_at(middle);
      if (height < cell.excess / 2 && halve(cell)) continue;
      if (height <= least_excess_) continue;
      const bool has_top = !is_pole(middle, height);
      const double level = std::max(least_excess_, has_top ? foot * height : 0);
      Intervals box = grown_from(middle_of(grown_from(middle, level)), level, middle);
      cells_.push_back(cell);
      take_out(box);
      if (!has_top) continue;
      least_excess_ = level;
      last_find = calls_;
      found.boxes.push_back(std::move(box));
    }
    return found;
  }

 private:
  double excess_in(const Intervals& box) {
    ++calls_;
    const Interval range = bounds_(box);
    return std::max({0.0, range.max - usual_.max, usual_.min - range.min});
  }

  /// Zero where the function has no value.
  double excess_at(const Point& point) {
    Intervals box;
    for (const double x : point) box.push_back({x, x});
    const double excess = excess_in(box);
    return std::isfinite(excess) ? excess : 0;
  }

  void push(Intervals box, std::size_t depth) {
    const double excess = excess_in(box);
    if (excess <= least_excess_) return;
    cells_.push_back({excess, depth, std::move(box)});
    std::ranges::push_heap(cells_, std::less());
  }

  /// Along the longest axis that matters: one without whose width the bounds are much lower.
  bool halve(const Cell& cell) {
    std::optional<std::size_t> axis;
    std::pair best{false, 0.0};
    for (std::size_t k = 0; k < cell.box.size(); ++k) {
      Intervals flat = cell.box;
      flat[k].min = flat[k].max = std::lerp(flat[k].min, flat[k].max, 0.47);
      const std::pair merit{excess_in(flat) < cell.excess / 2, cell.box[k].width()};
      if (merit > best) std::tie(axis, best) = std::pair(k, merit);
    }
    if (best.second < finest) return false;
    Intervals lower = cell.box;
    Intervals upper = cell.box;
    // Off centre, since poles often lie at round numbers, where both halves would have them.
    lower[*axis].max = upper[*axis].min = std::lerp(lower[*axis].min, lower[*axis].max, 0.49);
    push(std::move(lower), cell.depth + 1);
    push(std::move(upper), cell.depth + 1);
    return true;
  }

  /// Where the excess falls to `level`, on the way from `point` to `end` along an axis.
  double edge(Point point, std::size_t axis, double end, double level) {
    const double start = point[axis];
    const auto stands_out = [&](double x) {
      point[axis] = x;
      return excess_at(point) > level;
    };
    double inside = start;
    double outside = end;
    for (int power = std::ilogb(finest); std::ldexp(1, power) < std::abs(end - start); power += 2) {
      const double x = start + std::copysign(std::ldexp(1, power), end - start);
      if (!stands_out(x)) {
        outside = x;
        break;
      }
      inside = x;
    }
    while (std::abs(outside - inside) > std::max(0x1p-52, 1e-9 * std::abs(inside - start))) {
      const double x = (inside + outside) / 2;
      (stands_out(x) ? inside : outside) = x;
    }
    return outside;
  }

  /// The box that reaches the edges along each axis through `point`, and holds `witness`.
  Intervals grown_from(const Point& point, double level, const Point& witness = {}) {
    if (!witness.empty() && excess_at(point) <= level) return grown_from(witness, level);
    Intervals box;
    for (std::size_t k = 0; k < point.size(); ++k) {
      box.push_back({edge(point, k, 0, level), edge(point, k, 1, level)});
      if (!witness.empty()) box[k] = hull(box[k], {witness[k], witness[k]});
    }
    return box;
  }

  /// It has no top: the least step along some axis, either way, loses half the height.
  bool is_pole(const Point& centre, double height) {
    const auto falls = [&](std::size_t k, double step) {
      Point aside = centre;
      aside[k] += step;
      return aside[k] < 0 || aside[k] > 1 || excess_at(aside) < height / 2;
    };
    return std::ranges::any_of(std::views::iota(0UZ, centre.size()), [&](std::size_t k) {
      return falls(k, 64 * finest) && falls(k, -64 * finest);
    });
  }

  /// What is left of a cell around a box is up to two slabs for each axis.
  void take_out(Intervals box) {
    for (Interval& side : box) {
      const double margin = side.width() / 4 + finest;
      side = {side.min - margin, side.max + margin};
    }
    const auto touched = std::ranges::partition(cells_, [&](const Cell& cell) {
      return !std::ranges::equal(cell.box, box, &Interval::meets);
    });
    std::vector cut(std::from_range, touched);
    cells_.erase(touched.begin(), touched.end());
    std::ranges::make_heap(cells_, std::less());
    for (auto& [excess, depth, rest] : cut) {
      for (std::size_t k = 0; k < box.size(); ++k) {
        const auto [min, max] = rest[k];
        for (const Interval slab : {Interval{min, box[k].min}, Interval{box[k].max, max}}) {
          rest[k] = slab;
          if (slab.width() > 0) push(rest, depth);
        }
        rest[k] = {std::max(min, box[k].min), std::min(max, box[k].max)};
      }
    }
  }

  const std::function<Interval(const Intervals&)>& bounds_;
  Interval usual_{};
  double least_excess_ = 0;  ///< That counts, beside the highest bump so far
  std::vector<Cell> cells_;  ///< A heap
  std::size_t calls_ = 0;
};

}  // namespace

NarrowParts find_narrow_parts(const std::function<Interval(const Intervals&)>& bounds,
                              std::size_t dimension, std::size_t effort) {
  return Search(bounds, dimension).run(effort);
}

}  // namespace scvhost
