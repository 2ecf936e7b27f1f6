#include "host/dataset/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/dataset/source.hpp"

namespace scvhost {
namespace {

Split split_by_shares(const Entry& entry, const std::vector<double>& shares, std::size_t count) {
  constexpr double rounding = 1e-6;
  const double sum = std::reduce(shares.begin(), shares.end());
  if (sum > 1 + rounding) {
    entry.fail("give three whole counts, or three fractions whose sum is at most 1.");
  }
  const auto part = [&](double share) -> std::size_t {
    return share == 0 ? 0
                      : std::max<std::size_t>(1, std::lround(share * static_cast<double>(count)));
  };
  Split split{part(shares[0]), part(shares[1]), part(shares[2])};
  const std::size_t rest = count - std::min(count, split.validation + split.test);
  if (rest > 0 && (sum > 1 - rounding || split.train > rest)) split.train = rest;
  return split;
}

}  // namespace

Split read_split(const Entry& entry, std::size_t count) {
  const std::vector<Entry> items = entry.or_json("[0.8, 0.1, 0.1]").items();
  if (items.size() != 3) entry.fail("give three numbers: for training, validation and testing.");
  const std::vector shares{items[0].positive(), items[1].positive(), items[2].non_negative()};
  const auto whole = [&](std::size_t k) { return items[k].count(0, most_samples); };
  const Split split =
      shares[0] < 1 ? split_by_shares(entry, shares, count) : Split{whole(0), whole(1), whole(2)};
  if (split.train + split.validation + split.test > count) {
    entry.fail("this needs {} + {} + {} samples, and there are {}.", split.train, split.validation,
               split.test, count);
  }
  return split;
}

}  // namespace scvhost
