#pragma once

#include <string>
#include <string_view>

#include "host/model/model.hpp"

namespace scvhost {

/// All of a model but its parameters, as JSON.
std::string describe_model(const Model& model);

/// The reverse. Checks that the parts fit each other, so that an engine may trust them.
/// A function that is not among `callables` is an InputError only once it is evaluated.
Model parse_model(std::string_view description, const Callables& callables);

/// The same two for an activation alone.
std::string describe_activation(const Activation& activation);
Activation parse_activation(std::string_view description, Graph& graph);

}  // namespace scvhost
