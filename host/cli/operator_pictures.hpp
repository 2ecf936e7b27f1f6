// Samples of the test set, or else of the validation set, beside an operator's answers to them.
#pragma once

#include "host/operator/learner.hpp"
#include "host/report/run_page.hpp"

namespace scvhost {

/// The file's own, or else after the `side`: "input", or "input_0", "input_1" and so on.
Names channel_names(const ArrayLayout& layout, std::string_view side);

/// Those with the least, the median and the largest error, along an axis of their own.
void add_samples(const Learner& learner, const Assessment& found, RunReport& report);

/// solution.vtk, for the one with the median error.
void write_samples_vtk(const std::filesystem::path& folder, const Learner& learner,
                       const Assessment& found);

}  // namespace scvhost
