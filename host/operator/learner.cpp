#include "host/operator/learner.hpp"

#include <numeric>

#include "host/engine/read_options.hpp"

namespace scvhost {
namespace {

using at::Tensor;

Entry checked(const Entry& manifest) {
  read_common_keys(manifest, {"operator", "dataset"});
  use_threads(manifest);
  return manifest;
}

/// A stage without epochs fits its schedule to the steps or the seconds, so it must have either.
StopRules read_stop(const Entry& stop, const std::vector<Stage>& stages) {
  if (!stages.back().steps && !stop["steps"]) stop["seconds"].or_number(default_seconds);
  return read_stop_rules(stop);
}

}  // namespace

Learner::Learner(const Entry& manifest, const Registry& registry)
    : dataset_(read_dataset(checked(manifest)["dataset"], registry)),
      surrogate_(read_operator(manifest, registry, dataset_)),
      engine_(read_engine(manifest, Precision::float32, std::nullopt)),
      seed_(read_seed(manifest)),
      noise_(read_noise(manifest["dataset"], dataset_)),
      stages_(read_operator_stages(manifest["train"], dataset_)),
      stop_(read_stop(manifest["stop"], stages_)),
      task_(manifest["operator"].blame([&] {
        return Learning(dataset_, surrogate_, engine_, noise_of(noise_.train, surrogate_, seed_),
                        seed_);
      })),
      training_(stages_, stop_, task_) {
  for (const Stage& stage : stages_)
    manifest["train"].blame([&] { task_.mapping().workers(stage.unroll); });
}

Surrogate Learner::with(const Tensor& parameters) const {
  Surrogate surrogate = surrogate_;
  surrogate.parameters = to_vector(parameters);
  return surrogate;
}

Surrogate Learner::best() const { return with(task_.best()); }

Assessment Learner::assess() const {
  const auto [x, validation] = task_.final_choice();
  const Mapping& trained = task_.mapping();
  const Tensors unfolded = trained.parameters().unfold(x);
  Assessment assessment{.surrogate = with(x), .orders = trained.orders(unfolded)};
  const auto add = [&](const std::string& name, const Mapping& mapping, const Pairs& pairs,
                       std::span<const std::size_t> samples, double noise) {
    const auto forecast = [&](const Tensor& inputs) {
      return mapping(unfolded, inputs, pairs.output.frames);
    };
    assessment.scores.push_back({name, score_of(forecast, mapping, surrogate_, pairs, samples,
                                                noise_of(noise, surrogate_, seed_))});
  };
  assessment.scores.push_back({"validation", validation});
  if (!dataset_.test.empty()) add("test", trained, dataset_.pairs, dataset_.test, noise_.test);
  for (std::size_t k = 0; k < dataset_.tests.size(); ++k) {
    const auto& [name, pairs] = dataset_.tests[k];
    std::vector<std::size_t> all(pairs.count());
    std::ranges::iota(all, 0);
    add(name, Mapping(surrogate_, engine_, pairs.input.grid, pairs.output.grid), pairs, all,
        noise_.tests[k]);
  }

  Tensor mean;
  if (!surrogate_.is_trajectory)
    mean = some_training_samples(dataset_).outputs.mean(0, true).to(trained.options());
  const auto guess = [&](const Tensor& inputs) {
    return (surrogate_.is_trajectory ? inputs.slice(1, -1) : mean)
        .expand({inputs.size(0), tensors::extent(surrogate_.frames_out), -1, -1, -1});
  };
  assessment.error_of_guess =
      score_of(guess, trained, surrogate_, dataset_.pairs, dataset_.validation, {}).relative_l2;
  return assessment;
}

}  // namespace scvhost
