// Any text is refused with an InputError, or is a problem whose terms have points.
#include <spdlog/spdlog.h>

#include <random>

#include "host/manifest/document.hpp"
#include "host/problem/problem.hpp"
#include "tests/fuzz/entry_point.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

namespace scvhost {
namespace {

Json parse(std::string_view text) {
  return Json::parse(text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
}

/// `root` and every value below it.
std::vector<Json*> places_in(Json& root) {
  std::vector<Json*> places{&root};
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (!places[k]->is_structured()) continue;
    for (Json& child : *places[k]) places.push_back(&child);
  }
  return places;
}

/// Any string may be taken for a path, and only the files of the working folder may be read.
bool leaves_the_folder(const Json* value) {
  if (!value->is_string()) return false;
  const std::filesystem::path path = value->get<std::string>();
  return path.is_absolute() || std::ranges::count(path, "..") > 0;
}

std::string mutated(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + 40);
  text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
  return text;
}

/// Changes one value. Changed bytes would seldom be JSON, and so seldom get past its parser.
void mutate(Json& root, std::mt19937& random) {
  static Json extremes = parse(R"([null, true, 0, -1, 0.5, 3, 33, 1e9, 1e308, -1e308, 1e-320, "",
                                   "x", "t", "u", "i", "1/x", [], {}])");
  const std::vector<Json*> places = places_in(root);
  Json& place = *places[random() % places.size()];
  Json other = *places[random() % places.size()];
  const auto choice = random() % 4;
  if (choice == 0) {
    place = extremes[random() % extremes.size()];
  } else if (choice == 1) {
    place = other;
  } else if (place.is_string()) {
    place = mutated(place);
  } else if (place.is_primitive()) {
    place = parse(mutated(place.dump()));
  } else if (choice == 2 && !place.empty()) {
    place.erase(std::next(place.begin(), static_cast<std::ptrdiff_t>(random() % place.size())));
  } else if (place.is_array()) {
    place.push_back(place.empty() ? other : place.back());
  } else if (other.is_object()) {
    place.update(other);
  }
}

}  // namespace

void fuzz(std::string_view text) {
  static const Registry registry = Registry::installed();
  spdlog::set_level(spdlog::level::off);
  const Entry manifest = parse_manifest(text, "m.json");
  Json root = parse(text);
  if (std::ranges::any_of(places_in(root), leaves_the_folder)) return;
  const Problem problem = read_problem(manifest, registry);
  for (const Term& term : problem.terms)
    weights_at(problem, term, problem.points_of(term, 8, random_unit_points(1)));
  manifest.manifest_text(".");
}

}  // namespace scvhost

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  using scvhost::Json;
  std::mt19937 random(seed);
  Json root = scvhost::parse({data, size});
  if (!root.is_object() || random() % 8 == 0) return LLVMFuzzerMutate(data, size, most);
  scvhost::mutate(root, random);
  return root.dump(-1, ' ', false, Json::error_handler_t::ignore).copy(data, most);
}
