#include "host/problem/orders.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace scvhost {

// Each round adds the pair that gains most, along a path on which paired fields change equations.
// The paths are the longest ones, by Bellman and Ford.
std::vector<std::optional<std::size_t>> pair_with_equations(const Orders& orders,
                                                            std::size_t fields) {
  constexpr long unreached = std::numeric_limits<long>::min();
  const auto order = [&](std::size_t e, std::size_t f) { return static_cast<long>(*orders[e][f]); };
  std::vector<std::optional<std::size_t>> equation_of(fields);
  std::vector<std::optional<std::size_t>> field_of(orders.size());
  for (;;) {
    std::vector<long> gain(orders.size(), unreached);
    std::vector<std::size_t> taken_by(orders.size());
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (std::size_t f = 0; f < fields; ++f) {
        const auto own = equation_of[f];
        if (own && gain[*own] == unreached) continue;
        const long freed = own ? gain[*own] - order(*own, f) : 0;
        for (std::size_t e = 0; e < orders.size(); ++e) {
          if (!orders[e][f] || freed + order(e, f) <= gain[e]) continue;
          gain[e] = freed + order(e, f);
          taken_by[e] = f;
          has_changed = true;
        }
      }
    }
    std::optional<std::size_t> next;
    for (std::size_t e = 0; e < orders.size(); ++e) {
      if (!field_of[e] && gain[e] > (next ? gain[*next] : unreached)) next = e;
    }
    if (!next) return equation_of;
    while (next) {
      field_of[*next] = taken_by[*next];
      next = std::exchange(equation_of[taken_by[*next]], next);
    }
  }
}

std::vector<Subsystem> subsystems_of(const Orders& orders, std::size_t fields) {
  const auto equation_of = pair_with_equations(orders, fields);
  if (orders.size() != fields || std::ranges::contains(equation_of, std::optional<std::size_t>()))
    return {};
  std::vector<Subsystem> subsystems;
  for (std::size_t first = 0; first < fields; ++first) {
    Subsystem& found = subsystems.emplace_back(std::vector<bool>(fields));
    found.fields[first] = true;
    for (std::vector open{first}; !open.empty();) {
      const std::size_t f = open.back();
      open.pop_back();
      found.order += *orders[*equation_of[f]][f];
      for (std::size_t other = 0; other < fields; ++other) {
        if (found.fields[other] || !orders[*equation_of[other]][f]) continue;
        found.fields[other] = true;
        open.push_back(other);
      }
    }
  }
  return subsystems;
}

}  // namespace scvhost
