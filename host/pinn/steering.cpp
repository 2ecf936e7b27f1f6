#include "host/pinn/steering.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "host/problem/scales.hpp"

namespace scvhost {
namespace {

/// Rows of the equation for each parameter. A close fit needs more, which `densify` then adds.
constexpr double rows_per_parameter = 1.5;

constexpr std::size_t most_grown_parameters = 3000;

/// Losses are squared relative residuals. Under the first, few users need more, so widening must
/// pay well. At the second a run is over. A lower stop.residual lowers both.
constexpr double fine_loss = 1e-12, solved_loss = 1e-16;

/// Whether the loss has fallen by less than `factor` over the last `reviews`.
bool has_levelled(const Record& record, std::size_t reviews, double factor) {
  const std::vector<double>& best = record.at_reviews;
  return best.size() > record.settled + reviews &&
         factor * best.back() > best[best.size() - 1 - reviews];
}

bool growth_pays(const Record& record, double fine) {
  const double loss = record.at_reviews.back();
  const auto gain_over = [&](std::size_t growths, double factor) {
    return record.at_growths.size() < growths ||
           factor * loss < record.at_growths[record.at_growths.size() - growths];
  };
  return loss < fine ? gain_over(1, 10) : gain_over(2, 2);
}

}  // namespace

std::vector<std::size_t> first_widths(const Problem& problem, bool is_complex) {
  const std::size_t dimension = problem.domain.coordinates.size();
  const double width =
      (dimension == 1 ? 6 : (dimension == 2 ? 7 : 10)) * (is_complex ? 1 : std::numbers::sqrt2);
  return std::vector(dimension == 1 ? 3 : 5, static_cast<std::size_t>(std::lround(width)));
}

std::vector<std::size_t> grown_widths(std::vector<std::size_t> widths) {
  for (std::size_t& width : widths) width += (width + 3) / 4;
  return widths;
}

std::string usual_activation(const Domain& domain, std::span<const double> wavenumbers) {
  for (std::size_t k = 0; k < wavenumbers.size(); ++k) {
    // Diffusion gives a high rate too, and no oscillation, so a field in space needs a higher one.
    const double two_waves = domain.time == k && !domain.space.empty() ? 40 : 12;
    if (wavenumbers[k] * (domain.coordinates[k].max - domain.coordinates[k].min) > two_waves)
      return "csin";
  }
  return "ctanh";
}

double first_layer_frequency(double radians) { return std::clamp(0.4 * radians, 1.0, 12.0); }

/// With less on the data, an inverse problem settles for a flat field, which any equation allows.
double emphasis(const Term& term) { return term.role == Role::data ? 10 : 1; }

std::vector<std::size_t> point_counts(const Problem& problem, const Settings& settings,
                                      std::size_t parameters, std::span<const double> densities) {
  const Domain& domain = problem.domain;
  const auto rows = static_cast<double>(real_parts(problem.terms.front()).size());
  const double inside =
      settings.points ? static_cast<double>(*settings.points)
                      : std::clamp(rows_per_parameter * static_cast<double>(parameters) / rows,
                                   200.0, 20'000.0);
  std::vector<std::size_t> counts;
  for (const Term& term : problem.terms) {
    double count = 0;
    for (const Patch& patch : term.locus.patches) {
      const std::size_t dimension = dimension_of(domain, patch);
      if (dimension == domain.coordinates.size()) {
        count += inside / static_cast<double>(domain.region_count());
      } else {
        // Spaced like the points inside, but closer on lines, where points are cheap, and at one
        // time.
        const double spaced = std::pow(inside, static_cast<double>(dimension) /
                                                   static_cast<double>(domain.coordinates.size()));
        count += std::ldexp(spaced, (patch.face ? 2 : 3) - static_cast<int>(dimension));
      }
    }
    if (term.role != Role::equation || !settings.points) count *= densities[counts.size()];
    counts.push_back(term.count.value_or(static_cast<std::size_t>(std::ceil(count))));
  }
  return counts;
}

void densify(const Problem& problem, std::span<const double> training,
             std::span<const double> fresh, std::vector<double>& densities) {
  const double total = std::accumulate(fresh.begin(), fresh.end(), 0.0);
  for (std::size_t t = 0; t < densities.size(); ++t) {
    if (fresh[t] < 3 * training[t] || fresh[t] < total / 4) continue;
    densities[t] =
        std::min(1.25 * densities[t], problem.terms[t].role == Role::equation ? 3.0 : 12.0);
  }
}

bool is_noise(const Problem& problem, std::size_t term, std::span<const double> earlier_losses,
              std::span<const double> losses, double relief) {
  constexpr double harmless_loss = 1e-5, largest_noise = 0.3;
  double physics = 0;
  for (std::size_t t = 0; t < losses.size(); ++t)
    physics += problem.terms[t].role == Role::data ? 0 : losses[t];
  const double loss = losses[term];
  return problem.terms[term].role == Role::data && loss > std::max(4 * physics, harmless_loss) &&
         loss > 0.8 * earlier_losses[term] &&
         relief * std::sqrt(loss / emphasis(problem.terms[term])) < largest_noise;
}

Advice advise(const Record& record, const Settings& settings, std::size_t parameters) {
  const double wanted = std::pow(settings.stop.residual.value_or(1), 2);
  if (settings.automatic && record.at_reviews.back() < std::min(solved_loss, wanted))
    return Advice::finish;
  if (!settings.network.grows) {
    return has_levelled(record, std::max<std::size_t>(10, record.at_reviews.size() / 3), 1.4)
               ? Advice::finish
               : Advice::go_on;
  }
  if (!has_levelled(record, 3, 3)) return Advice::go_on;
  if (parameters < most_grown_parameters && growth_pays(record, std::min(fine_loss, wanted)))
    return Advice::grow;
  return has_levelled(record, 4, 1.4) ? Advice::finish : Advice::go_on;
}

}  // namespace scvhost
