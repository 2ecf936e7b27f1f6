#include "host/problem/scales.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/expr/calculus.hpp"
#include "host/expr/tape.hpp"
#include "host/problem/sensitivity.hpp"
#include "host/problem/wavenumbers.hpp"

namespace scvhost {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A field this much smaller than what would matter in its equations is as good as zero.
constexpr double negligible = 0.02;

/// A size is revised when the solution shows it to be out by this factor.
constexpr double far_out = 4;

std::size_t index_of(Expr part) { return part->symbol.index; }

double size_of(const Scales& scales, const Field& field) {
  return scales.components[index_of(field.value.re)].size;
}

void set_size(Scales& scales, const Field& field, double size) {
  for (const Expr part : field.parts()) scales.components[index_of(part)].size = size;
}

/// The range of the values that conditions and data give each field, whatever its region.
std::map<std::string, Range> pinned_ranges(const Problem& problem) {
  std::map<std::string, Range> ranges;
  for (const Term& term : problem.terms) {
    for (const Expr part : term.role == Role::equation ? Exprs() : real_parts(term)) {
      const auto pin = as_pin(problem.through_ansatz(part), problem.coordinates());
      if (!pin) continue;
      const Columns values =
          evaluate(problem.symbols_of(term), Exprs{pin->target}, scaling_points(problem, term));
      for (const double value : values[0]) {
        if (!std::isfinite(value)) continue;
        Range& range = ranges.try_emplace(pin->component->symbol.name, value, value).first->second;
        range = {std::min(range.min, value), std::max(range.max, value)};
      }
    }
  }
  return ranges;
}

double effect_per_size(const Problem& problem, const Scales& scales,
                       const std::vector<Response>& responses, std::size_t field) {
  return total_effect(responses, [&](const Response& each) { return each.field == field; }) /
         size_of(scales, problem.fields[field]);
}

/// What a field's size must be to answer what else is in its residuals.
struct Demand {
  double forced = 0;           ///< By a source or a flux that no other field can take up
  double balanced = infinity;  ///< By the rest of an equation: the least size at which it matters
};

/// `forcing` is each residual's size with every field at its offset. Fields that are not `sized`
/// yet demand nothing of the others.
std::vector<Demand> demands(const Problem& problem, const Scales& scales,
                            const ResidualScales& forcing, const std::vector<bool>& sized) {
  Sensitivity sensitivity(problem, scales);
  std::vector<std::vector<Response>> fluxes;
  std::vector<Demand> all(problem.fields.size());
  for (std::size_t t = 0; t < problem.terms.size(); ++t) {
    const Term& term = problem.terms[t];
    for (std::size_t r = 0; r < term.residuals.size(); ++r) {
      const std::vector<Response> responses = sensitivity.responses(term, term.residuals[r]);
      if (term.locus.beyond) {
        if (std::ranges::none_of(responses, [](const Response& each) {
              return each.leaf->symbol.derivative.empty();
            }))
          fluxes.push_back(responses);
        continue;
      }
      const double force = forcing.empty() ? 0 : forcing[t][r];
      for (const Response& response : responses) {
        const std::size_t f = response.field;
        const double per_size = effect_per_size(problem, scales, responses, f);
        const double others = total_effect(
            responses, [&](const Response& each) { return each.field != f && sized[each.field]; });
        if (!(per_size > 0)) continue;
        if (std::ranges::all_of(responses, [&](const Response& each) { return each.field == f; })) {
          all[f].forced = std::max(all[f].forced, force / per_size);
        } else if (term.role == Role::equation && force + others > 0) {
          all[f].balanced = std::min(all[f].balanced, (force + others) / per_size);
        }
      }
    }
  }
  // A flux that is forced on one side of an interface must pass through the other side too.
  for (const std::vector<Response>& responses : fluxes) {
    for (const Response& from : responses) {
      const double flux =
          all[from.field].forced * effect_per_size(problem, scales, responses, from.field);
      for (const Response& to : responses) {
        const double per_size = effect_per_size(problem, scales, responses, to.field);
        if (per_size > 0) all[to.field].forced = std::max(all[to.field].forced, flux / per_size);
      }
    }
  }
  return all;
}

ResidualScales forcing_of(const Problem& problem, Scales scales) {
  for (FieldScale& component : scales.components) component.size = 0;
  const Trial at_rest = made_up_solution(problem, scales);
  ResidualScales forcing;
  for (const Term& term : problem.terms) {
    Exprs sizes;
    for (const Residual& residual : term.residuals) sizes.push_back(modulus(residual.value));
    std::vector<double>& of_term = forcing.emplace_back();
    for (const Column& values : at_rest(term, sizes, scaling_points(problem, term)))
      of_term.push_back(mean_distance(values));
  }
  return forcing;
}

/// Nonlinear terms make each size depend on the others and on itself, so this iterates.
void infer_sizes(const Problem& problem, const std::vector<double>& pinned, Scales& scales) {
  constexpr int most_rounds = 24;
  const ResidualScales forcing = forcing_of(problem, scales);
  std::vector<bool> sized(pinned.size());
  for (std::size_t f = 0; f < pinned.size(); ++f) sized[f] = pinned[f] > 0;
  for (int round = 0, changed = 1; round < most_rounds && changed > 0; ++round) {
    const std::vector<Demand> wanted = demands(problem, scales, forcing, sized);
    changed = 0;
    for (std::size_t f = 0; f < pinned.size(); ++f) {
      const Field& field = problem.fields[f];
      double size = pinned[f];
      for (std::size_t twin = 0; twin < pinned.size(); ++twin) {
        if (problem.fields[twin].name == field.name) size = std::max(size, wanted[twin].forced);
      }
      if (std::isfinite(wanted[f].balanced) && size < negligible * wanted[f].balanced)
        size = wanted[f].balanced;
      if (size <= 0 || !std::isfinite(size)) continue;
      const double present = size_of(scales, field);
      changed += !sized[f] || std::abs(std::log(size / present)) > 0.1 ? 1 : 0;
      set_size(scales, field, round < 2 || !sized[f] ? size : std::sqrt(size * present));
      sized[f] = true;
    }
  }
}

}  // namespace

Scales unit_scales(const Problem& problem) {
  Scales scales{std::vector<FieldScale>(problem.components)};
  for (const Axis& axis : problem.domain.coordinates)
    scales.wavenumbers.push_back(2 / (axis.max - axis.min));
  return scales;
}

Scales infer_scales(const Problem& problem) {
  Scales scales = unit_scales(problem);
  raise_to_known_functions(problem, scales);

  const std::map<std::string, Range> ranges = pinned_ranges(problem);
  std::vector<double> pinned;
  for (const Field& field : problem.fields) {
    double half_range = 0;
    double level = 0;
    for (const Expr part : field.parts()) {
      const auto known = ranges.find(part->symbol.name);
      const double guess = field.guess.value_or(0);
      const Range range = known != ranges.end() ? known->second : Range{guess, guess};
      scales.components[index_of(part)].offset = (range.min + range.max) / 2;
      half_range = std::max(half_range, (range.max - range.min) / 2);
      level = std::max(level, std::abs(range.max));
    }
    pinned.push_back(half_range > 1e-12 * level ? half_range : 0);
    set_size(scales, field, pinned.back() > 0 ? half_range : (level > 0 ? level : 1));
  }

  raise_to_standing_waves(problem, scales);
  infer_sizes(problem, pinned, scales);
  if (const auto time = problem.domain.time) {
    const double faster = pace_in_time(problem, scales);
    scales.wavenumbers[*time] *= faster;
    if (faster > 2) infer_sizes(problem, pinned, scales);
  }
  for (const Field& field : problem.fields)
    set_size(scales, field, std::max(size_of(scales, field), field.least_size));
  return scales;
}

Scales revised_scales(const Problem& problem, const Scales& scales, const Trial& trial,
                      bool may_shrink) {
  Sensitivity sensitivity(problem, scales, trial, 0);
  const std::vector<Demand> wanted =
      demands(problem, scales, {}, std::vector(problem.fields.size(), true));
  Scales revised = scales;
  for (std::size_t f = 0; f < problem.fields.size(); ++f) {
    const Field& field = problem.fields[f];
    if (field.ansatz) continue;
    const Columns values = sensitivity.inside(field, field.parts());
    double size = std::isfinite(wanted[f].balanced) ? negligible * wanted[f].balanced : 0;
    size = std::max(size, field.least_size);
    for (const Column& part : values)
      size = std::max(size, 1.5 * mean_distance(part, mean_of(part)));
    const double present = size_of(scales, field);
    if (values[0].empty() ||
        (size < far_out * present && (size > present / far_out || !may_shrink)))
      continue;
    for (std::size_t k = 0; k < values.size(); ++k) {
      revised.components[index_of(field.parts()[k])] = {mean_of(values[k]),
                                                        std::max(size, negligible * present)};
    }
  }
  return revised;
}

Motion motion_of(const Problem& problem, const Scales& scales, const Trial& trial) {
  Sensitivity sensitivity(problem, scales, trial, 0);
  Motion motion{.wavenumbers = std::vector<double>(problem.domain.coordinates.size())};
  for (const Field& field : problem.fields) {
    Exprs exprs{field.value.re};
    for (const Expr x : problem.coordinates()) exprs.push_back(differentiate(field.value.re, x));
    const Columns values = sensitivity.inside(field, exprs);
    const double variation = mean_distance(values[0], mean_of(values[0]));
    motion.variations.push_back(variation);
    if (!(variation > 0)) continue;
    for (std::size_t k = 0; k < motion.wavenumbers.size(); ++k) {
      motion.wavenumbers[k] =
          std::max(motion.wavenumbers[k], mean_distance(values[k + 1]) / variation);
    }
  }
  return motion;
}

Scales continued_scales(const Problem& problem, Scales inferred, const Motion& earlier) {
  inferred.wavenumbers = unit_scales(problem).wavenumbers;
  for (std::size_t k = 0; k < inferred.wavenumbers.size(); ++k)
    inferred.wavenumbers[k] = std::max(inferred.wavenumbers[k], earlier.wavenumbers[k]);
  for (std::size_t f = 0; f < problem.fields.size(); ++f) {
    const Field& field = problem.fields[f];
    set_size(inferred, field, std::max(size_of(inferred, field), 1.5 * earlier.variations[f]));
  }
  return inferred;
}

}  // namespace scvhost
