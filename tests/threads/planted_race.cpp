// ThreadSanitizer must report this. Otherwise its silence about the engine means nothing.
#include <algorithm>
#include <vector>

int main() {
  const std::vector<double> tile(1000, 1);
  std::vector<double> shared(tile.size());
#pragma omp parallel num_threads(2)
  std::ranges::copy(tile, shared.begin());
  return shared == tile ? 0 : 1;
}
