#include <scv/scv.hpp>

/// Equation 35 of the SCV-PINN paper leaves both functions open.
/// The sine has no jump at arg z = pi.
static scv::Expr activate(scv::Activation&, scv::Expr z) {
  return where(abs(z) > 0, tanh(abs(z)) + scv::i() * im(z) / abs(z), 0);
}

SCV_PLUGIN("polar", "1.0.0", plugin) {
  plugin.complex_activation("polar", "The polar split: tanh|z| + i sin(arg z)", activate);
}
