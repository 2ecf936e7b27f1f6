#include <fmt/ranges.h>

#include <algorithm>

#include "host/cli/operator_pictures.hpp"
#include "host/cli/subject.hpp"
#include "host/operator/networks.hpp"
#include "host/plugin/instance.hpp"

namespace scvhost {
namespace {

/// An operator is trusted if it leaves under this share of the error of a guess.
constexpr double most_share_of_guess = 0.5;

std::string described(const Samples& samples, const ArrayLayout& layout, const Moments& moments,
                      std::string_view side) {
  std::vector<Names> rows{{"channel", "mean", "deviation"}};
  const Names names = channel_names(layout, side);
  for (std::size_t c = 0; c < names.size(); ++c)
    rows.push_back({names[c], fmt::format("{:.4g}", moments.mean[c]),
                    fmt::format("{:.4g}", moments.deviation[c])});
  return fmt::format("\nThe {}: {} frame{} of {} points\n{}", side, samples.frames,
                     samples.frames > 1 ? "s" : "", shape_text(shape_of(samples.grid)),
                     aligned(rows));
}

/// With several channels, each has an entry after that of the whole.
void add_errors(const NamedScore& set, const Names& channels, RunResult& result) {
  RunResult::Error whole{set.name, set.score.relative_l2, 0, 0};
  for (const Score::Channel& channel : set.score.channels) {
    whole.mse += channel.mse / static_cast<double>(channels.size());
    whole.max = std::max(whole.max, channel.max);
  }
  result.errors.push_back(whole);
  for (std::size_t c = 0; c < channels.size() && channels.size() > 1; ++c) {
    const auto [relative_l2, mse, max] = set.score.channels[c];
    result.errors.push_back({set.name + "." + channels[c], relative_l2, mse, max});
  }
}

Names doubts_about(const Assessment& found, StopReason reason, std::size_t steps) {
  Names doubts;
  if (reason == StopReason::not_finite) {
    doubts.push_back(fmt::format(
        "the loss was not finite at step {}, so the model is from before. Lower lr.", steps));
  }
  if (const double error = found.scores.front().score.relative_l2;
      !(error < most_share_of_guess * found.error_of_guess)) {
    doubts.push_back(fmt::format(
        "the validation error is {:.2e}, and answering with {} gives {:.2e}. Raise stop.seconds or "
        "the epochs, or check that the inputs determine the outputs.",
        error, found.surrogate.is_trajectory ? "the last frame given" : "the mean output",
        found.error_of_guess));
  }
  return doubts;
}

class OperatorSubject final : public Subject {
 public:
  explicit OperatorSubject(const Entry& manifest)
      : registry_(load_plugins(manifest)), learner_(manifest, registry_) {}

  Training& training() override { return learner_.training(); }
  const EngineOptions& engine() const override { return learner_.engine(); }
  const Registry& registry() const override { return registry_; }
  Names plugins() const override { return learner_.untrained().plugins; }
  Names history_names() const override { return {"loss", "error.validation"}; }

  std::vector<double> history_row() const override {
    return {learner_.task().training_loss(), learner_.task().validation_error()};
  }

  std::string understood() const override {
    const Dataset& dataset = learner_.dataset();
    const Surrogate& surrogate = learner_.untrained();
    const DataLayout& layout = surrogate.layout;
    std::string text = fmt::format(
        "Samples: {} for training, {} for validation and {} for the test\nGrid: {}, {}periodic\n",
        dataset.train.size(), dataset.validation.size(), dataset.test.size(),
        placement_names[static_cast<std::size_t>(layout.placement)], layout.periodic ? "" : "not ");
    for (const auto& [name, pairs] : dataset.tests) {
      text += fmt::format("The test \"{}\": {} samples of {} points\n", name, pairs.count(),
                          shape_text(shape_of(pairs.output.grid)));
    }
    return text + described(dataset.pairs.input, layout.input, surrogate.input, "input") +
           described(dataset.pairs.output, layout.output, surrogate.fields(), "output") +
           fmt::format("\nThe operator: {} parameters, {} modes, and widths of {}{}\n",
                       learner_.task().mapping().parameters().size(),
                       shape_text(surrogate.architecture.modes),
                       fmt::join(widths_of(surrogate.architecture), ", "),
                       surrogate.is_trajectory ? ". It steps from frame to frame" : "");
  }

  void save(const std::filesystem::path& file, const Checkpoint& checkpoint) const override {
    save_surrogate(file, final_ ? final_->surrogate : learner_.best(), checkpoint);
  }

  void conclude(StopReason reason, RunResult& result) override {
    const Assessment& found = final_.emplace(learner_.assess());
    result.hidden = widths_of(found.surrogate.architecture);
    result.parameters = found.surrogate.parameters.size();
    result.windows = 1;
    result.doubts = doubts_about(found, reason, training().progress().steps());
    for (const NamedScore& set : found.scores)
      add_errors(set, channel_names(found.surrogate.layout.output, "output"), result);
    if (!found.orders.empty())
      result.notes.push_back(
          fmt::format("the transform's learned orders are {:.4f}.", fmt::join(found.orders, ", ")));
  }

  void write_vtk(const std::filesystem::path& folder) const override {
    write_samples_vtk(folder, learner_, *final_);
  }
  void add_pictures(RunReport& report) const override { add_samples(learner_, *final_, report); }

 private:
  Registry registry_;
  Learner learner_;
  std::optional<Assessment> final_;
};

}  // namespace

std::unique_ptr<Subject> read_operator_subject(const Entry& manifest) {
  return std::make_unique<OperatorSubject>(manifest);
}

}  // namespace scvhost
