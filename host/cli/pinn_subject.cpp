#include <numeric>

#include "host/cli/pictures.hpp"
#include "host/cli/reference_check.hpp"
#include "host/cli/solution_vtk.hpp"
#include "host/cli/subject.hpp"
#include "host/cli/understood.hpp"
#include "host/model/model_file.hpp"
#include "host/pinn/predictor.hpp"

namespace scvhost {
namespace {

/// Errors along the way are estimates on this many points. The final ones use them all.
constexpr std::size_t scored_points = 2000;

class PinnSubject final : public Subject {
 public:
  explicit PinnSubject(const Entry& manifest) : manifest_(manifest), solver_(manifest) {}

  Training& training() override { return solver_.training(); }
  const EngineOptions& engine() const override { return solver_.settings().engine; }
  const Registry& registry() const override { return solver_.registry(); }
  Names plugins() const override { return solver_.settings().plugins; }
  std::string understood() const override { return problem_as_understood(solver_); }
  std::string checked() const override { return reference_in_each_term(solver_); }

  /// The order of keys is otherwise free.
  Facts facts() const override {
    const Problem& problem = solver_.problem();
    Facts facts = {{"the order of the coordinates", listed(names_of(problem.domain.coordinates))},
                   {"the order of the fields", listed(names_of(problem.fields))},
                   {"the order of the unknowns", listed(names_of(problem.constants))}};
    for (const Term& term : problem.terms)
      facts["the order of the residuals of " + term.name] = listed(names_of(term.residuals));
    return facts;
  }

  Names history_names() const override {
    Names names{"loss"};
    for (const Term& term : solver_.problem().terms) names.push_back("loss." + term.name);
    for (const UnknownConstant& constant : solver_.problem().constants)
      names.push_back(constant.name);
    for (const Expectation& expectation : solver_.reference().expectations)
      names.push_back("error." + expectation.name);
    return names;
  }

  std::vector<double> history_row() const override {
    std::vector<double> row = solver_.losses();
    row.insert(row.begin(), std::accumulate(row.begin(), row.end(), 0.0));
    if (row.size() == history_names().size()) return row;
    const Model model = solver_.model(false);
    for (const double value : identified_constants(model)) row.push_back(value);
    for (const ErrorNorms& error : score(model, solver_.reference(), scored_points))
      row.push_back(error.relative_l2);
    return row;
  }

  void save(const std::filesystem::path& file, const Checkpoint& checkpoint) const override {
    save_model(file, final_ ? *final_ : solver_.model(true), checkpoint);
  }

  void conclude(StopReason reason, RunResult& result) override {
    const Outcome outcome = solver_.outcome(reason);
    const Model& model = final_.emplace(outcome.model);
    result.hidden = model.windows.back().networks.front().hidden;
    result.windows = model.windows.size();
    result.drift = outcome.evidence.drift.relative;
    result.doubts = outcome.doubts;
    for (const Window& window : model.windows) result.parameters += window.parameters.size();
    for (const TermCheck& term : outcome.evidence.terms)
      result.terms.push_back({term.name, term.residual, term.relative});
    for (const double value : identified_constants(model))
      result.unknowns.push_back({model.constants[result.unknowns.size()], value});
    for (const Uncertainty& found : outcome.uncertainties) {
      if (solver_.problem().has_data()) result.standard_errors.push_back(found.standard_error);
    }
    for (const auto& [name, relative_l2, mse, max] : score(model, solver_.reference()))
      result.errors.push_back({name, relative_l2, mse, max});
    result.notes = notes_on(solver_.problem());
  }

  void write_vtk(const std::filesystem::path& folder) const override {
    write_solution_vtk(folder, *final_);
  }
  void add_pictures(RunReport& report) const override {
    add_solution({manifest_, solver_, *final_}, report);
  }

 private:
  Entry manifest_;
  Solver solver_;
  std::optional<Model> final_;
};

}  // namespace

std::unique_ptr<Subject> read_problem_subject(const Entry& manifest) {
  return std::make_unique<PinnSubject>(manifest);
}

}  // namespace scvhost
