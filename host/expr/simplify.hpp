#pragma once

#include "host/expr/graph.hpp"

namespace scvhost {

struct Multiple {
  double factor;
  Expr of;
};

/// The constant factor that simplifying has moved to the front, and the rest.
Multiple as_multiple(Expr expr);

}  // namespace scvhost
