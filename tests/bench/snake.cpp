// An activation that the host has never seen.
#include <scv/scv.hpp>

static scv::Expr activate(scv::Activation&, scv::Expr x) { return x + sin(x) * sin(x); }

SCV_PLUGIN("snake", "1.0.0", plugin) { plugin.split_activation("snake", "x + sin²x", activate); }
