// The FitzHugh-Nagumo system: an activator u and an inhibitor v.
#include "finite_volume.hpp"

/// Independent N(0, 1) values in `grain` x `grain` cells, as their cosine series: a finer grid
/// samples the same function, and a coarser one the modes of it that it can hold.
static Cells noise(int n, int grain, scv::Random& random) {
  const int modes = std::min(n, grain);
  return cosine_series(white_noise(modes, modes, random) / grain, cell_centres(n, 0, 1));
}

/// Exchanges `rate` times the difference across each inner face. Nothing crosses the boundary.
static void diffuse(const Eigen::Ref<const Cells>& q, double rate, Eigen::Ref<Cells> change) {
  const Index faces = q.rows() - 1;
  const auto along_x = rate * (q.bottomRows(faces) - q.topRows(faces));
  const auto along_y = rate * (q.rightCols(faces) - q.leftCols(faces));
  change.topRows(faces) += along_x;
  change.bottomRows(faces) -= along_x;
  change.leftCols(faces) += along_y;
  change.rightCols(faces) -= along_y;
}

static scv::Layout describe(const scv::Options& options) {
  for (const char* name : {"diffusivity_u", "diffusivity_v"}) options.number(name, 0, 1);
  options.number("k", -1, 1);
  options.integer("grain", 1, 2048);
  const scv::Axis side{options.integer("resolution", 2, 2048), -1, 1};
  return scv::trajectory(
      {{side, side}, scv::Placement::cells}, {"u", "v"},
      frames(options.integer("snapshots", 2, 10000), 0, options.number("time", 1e-3, 1000)));
}

static void solve(scv::Sample& sample) {
  const int n = sample.points(), grain = static_cast<int>(sample.number("grain"));
  const double per_area = n * n / 4.0, k = sample.number("k");
  const double u_rate = per_area * sample.number("diffusivity_u");
  const double v_rate = per_area * sample.number("diffusivity_v");
  const auto tendency = [&](const Cells& q) {
    const auto u = unknown(q, 0), v = unknown(q, 1);
    Cells change(q.rows(), q.cols());
    change << u - u.cube() - k - v, u - v;
    diffuse(u, u_rate, unknown(change, 0));
    diffuse(v, v_rate, unknown(change, 1));
    // Diffusion's rate is for stability. The reaction's is raised, for accuracy.
    const double rate = 8 * std::max(u_rate, v_rate) + 4 * (2 + 3 * u.square().maxCoeff());
    return Tendency<Cells>{std::move(change), rate};
  };

  scv::Random random = sample.random();
  Cells q(n, 2 * n);
  for (const Index which : {0, 1}) unknown(q, which) = noise(n, grain, random);
  const scv::Frames wanted = sample.layout().frames;
  for (int frame = 0; frame < wanted.count; ++frame) {
    if (frame > 0) advance(q, wanted.last_time / (wanted.count - 1), tendency);
    for (const Index which : {0, 1}) store(unknown(q, which), sample.frame(frame, which));
  }
}

SCV_PLUGIN("diffusion_reaction", "1.0.0", plugin) {
  plugin
      .dataset("diffusion_reaction", "FitzHugh-Nagumo patterns that grow from noise", describe,
               solve)
      .integer("resolution", "Cells along each side", "64")
      .integer("grain", "The resolution at which each cell starts as an independent N(0, 1)", "128")
      .number("diffusivity_u", "Of the activator", "1e-3")
      .number("diffusivity_v", "Of the inhibitor", "5e-3")
      .number("k", "In the activator's reaction, u - u^3 - k - v", "5e-3")
      .integer("snapshots", "Frames in a trajectory, from time 0", "101")
      .number("time", "Of the last frame", "5");
}
