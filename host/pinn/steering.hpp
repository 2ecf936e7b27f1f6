// The host's own choices, where a manifest leaves them open. All go by counts, none by the clock.
// docs/training.md describes them for users.
#pragma once

#include "host/pinn/settings.hpp"

namespace scvhost {

std::vector<std::size_t> first_widths(const Problem& problem, bool is_complex);

/// The next widths for a network that has stopped improving.
std::vector<std::size_t> grown_widths(std::vector<std::size_t> widths);

/// The sine where the solution oscillates, and otherwise tanh, which forms fronts more readily.
std::string usual_activation(const Domain& domain, std::span<const double> wavenumbers);

/// For a solution that turns through `radians` over half the range of a coordinate.
double first_layer_frequency(double radians);

/// How much more than its relative size a term counts for.
double emphasis(const Term& term);

/// The training points of each term, for a model of that many parameters.
std::vector<std::size_t> point_counts(const Problem& problem, const Settings& settings,
                                      std::size_t parameters, std::span<const double> densities);

/// Raises the density of points for each term that does far worse between its points than on them.
void densify(const Problem& problem, std::span<const double> training,
             std::span<const double> fresh, std::vector<double>& densities);

/// Whether a term's misfit is noise in its data, which the other terms would bend to follow: it
/// is small, has stopped falling, and outweighs all of them. `relief` is on its scale already.
bool is_noise(const Problem& problem, std::size_t term, std::span<const double> earlier_losses,
              std::span<const double> losses, double relief);

/// The best score on fresh points (see Misfit), as training went on.
struct Record {
  std::vector<double> at_reviews;
  std::vector<double> at_growths;  ///< Just before each widening
  std::size_t settled = 0;         ///< The review at which scales or widths last changed
};

enum class Advice { go_on, grow, finish };

Advice advise(const Record& record, const Settings& settings, std::size_t parameters);

}  // namespace scvhost
