#include <numbers>
#include <scv/random.hpp>

#include "host/manifest/entry.hpp"
#include "tests/io/scratch.hpp"
#include "tests/refusal.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

Entry parsed(std::string_view text, const Names& settings = {}) {
  return parse_manifest(text, "m.json", settings);
}

doctest::String refused(std::string_view text, const Names& settings = {}) {
  return refusal_of([&] { parsed(text, settings); });
}

TEST_CASE("comments, a byte-order mark and CRLF change nothing") {
  const std::string plain = parsed(R"({"a": [1, 2], "b": "x // y"})").json();
  CHECK(parsed("\xEF\xBB\xBF{\r\n// note\r\n\"a\": [1, /* two */ 2],\r\n\"b\": \"x // y\"}\r\n")
            .json() == plain);
}

TEST_CASE("text that is no manifest is refused with its place") {
  CHECK(refused("{\n\"a\": 1\n\"b\": 2}") == Contains("m.json: parse error at line 3"));
  CHECK(refused("") == Contains("m.json: "));
  CHECK(refused("[1]") == "m.json: a manifest is one JSON object, in { }.");
  CHECK(refused(R"({"a": 1e999})") == Contains("overflow"));
  CHECK(refused(R"({"a": [0, {"b": 1, "b": 2}]})") == "m.json: a[1].b: this key is given twice.");
  CHECK(refused(R"({"a": {"b": 1}, "c": {"b": 1}})") == "accepted");
  CHECK(refusal_of([] { read_manifest("no/such.json"); }) == Contains("no/such.json: No such"));
}

TEST_CASE("limits: size, depth and keys") {
  CHECK(refused("{\"a\":" + std::string(1'000'000, '[')) == Contains("over 32 levels"));
  std::string keys = "{";
  for (int k = 0; k <= 5000; ++k) keys += fmt::format("\"k{}\": 0,", k);
  CHECK(refused(keys + "\"z\": 0}") == Contains("over 5000 keys"));
  std::string objects = R"({"a": [)";
  for (int k = 0; k < 100'000; ++k) objects += "{},";
  CHECK(refused(objects + R"({"k": 0, "k": 0}]})") == Contains(" a[100000].k: this key is given"));
  const Scratch scratch;
  const auto file = scratch.write("big.json", "{}" + std::string(4 << 20, ' '));
  CHECK(refusal_of([&] { read_manifest(file); }) == Contains("may have 4 MiB"));
}

TEST_CASE("an unknown key gives its place and the nearest known one") {
  const Entry block = parsed(R"({"conditions": [{}, {"pionts": 3}]})")["conditions"].items()[1];
  CHECK(refusal_of([&] { block.allow({"on", "points"}); }) ==
        Contains(R"(m.json: conditions[1].pionts: no key "pionts". Did you mean "points"?)"));
}

TEST_CASE("a constant formula stands where a number goes") {
  const Entry manifest = parsed(R"j({"domain": {"x": [0, 1]}, "define": {"L": 3, "g": "2*x"},
      "a": "pi/2", "b": "2*L", "c": "x", "d": "g", "e": "1/0", "f": "2*i", "h": "M"})j");
  CHECK(manifest["a"].number() == std::numbers::pi / 2);
  CHECK(manifest["b"].count(1, 10) == 6);
  for (const char* key : {"c", "d", "e", "f", "h"}) {
    CHECK(refusal_of([&] { manifest[key].number(); }) ==
          Contains(fmt::format("m.json: {}: ", key).c_str()));
  }
}

TEST_CASE("a value of the wrong type says what was expected and what came") {
  const Entry m = parsed(R"({"n": 2.5, "z": 0, "s": "yes", "l": [1]})");
  CHECK(refusal_of([&] { m["n"].count(1, 9); }) ==
        "m.json: n: expected a whole number from 1 to 9, and got 2.5.");
  CHECK(refusal_of([&] { m["z"].positive(); }) == Contains("above 0, and got 0."));
  CHECK(refusal_of([&] { m["s"].flag(); }) == Contains(R"(true or false, and got "yes")"));
  CHECK(refusal_of([&] { m["n"].text(); }) == Contains("text, in quotes"));
  CHECK(refusal_of([&] { m["l"]["key"]; }) == Contains("l: expected an object"));
  CHECK(refusal_of([&] { m["l"].block(); }) == Contains("expected a name"));
  CHECK(refusal_of([&] { m["gone"].number(); }) == Contains("gone: this is missing"));
}

TEST_CASE("defaults are written into the manifest, and given values stay") {
  const Entry m = parsed(R"({"a": 1, "plugin": "lhs", "none": null})");
  CHECK(m["a"].or_number(2).number() == 1);
  CHECK(m["deep"]["b"].or_number(0.1).number() == 0.1);
  CHECK(m["plugin"].block()["type"].text() == "lhs");
  CHECK((m["none"].exists() && !m["none"]));
  CHECK(m.json() == R"({"a":1,"plugin":{"type":"lhs"},"none":null,"deep":{"b":0.1}})");
}

TEST_CASE("--set takes a dotted path, and JSON or a bare string") {
  const auto after = [](const std::string& setting, const char* key) {
    return parsed(R"({"list": [{"n": 1}], "plugin": "rad", "define": {"k": 1}})", {setting})[key]
        .json();
  };
  CHECK(after("network.activation=cgelu", "network") == R"({"activation":"cgelu"})");
  CHECK(after("list.0.n=200", "list") == R"([{"n":200}])");
  CHECK(after("list=[1, 2]", "list") == "[1,2]");
  CHECK(after("plugin.k=2", "plugin") == R"({"type":"rad","k":2})");
  CHECK(after("define.k=2*pi", "define") == R"({"k":"2*pi"})");
  CHECK(after("eq=u_t = u_xx", "eq") == R"("u_t = u_xx")");
}

TEST_CASE("a bad --set is named") {
  const auto with = [](const std::string& setting) {
    return refused(R"({"list": [1], "n": 1, "define": {"kappa": 1}})", {setting});
  };
  CHECK(with("steps") == "--set steps: expected KEY=VALUE.");
  CHECK(with("list.1=2") == Contains("not a position in a list of 1"));
  CHECK(with("n.x=2") == Contains("inside a plain value"));
  CHECK(with("list=[1,") == Contains("the value is not JSON"));
  CHECK(with("define.kapa=2") == Contains(R"(Did you mean "kappa"?)"));
}

TEST_CASE("paths are relative to the manifest, and are rebased for a run folder") {
  const Scratch scratch;
  const auto folder = canonical(scratch.folder);
  const Entry m = read_manifest(scratch.write(
      "m.json", R"({"data": [{"file": "in/u.csv"}], "other": "/abs/v.csv", "name": "in/u.csv"})"));
  CHECK(m["data"].items()[0]["file"].path() == folder / "in/u.csv");
  CHECK(m["other"].path() == "/abs/v.csv");
  CHECK(parsed(m.manifest_text(folder / "runs/a")).json() ==
        R"({"data":[{"file":"../../in/u.csv"}],"other":"/abs/v.csv","name":"in/u.csv"})");
}

TEST_CASE("mangled text is read or refused, and nothing else") {
  const std::string whole = R"({"a": [1, {"b": "pi"}, []], /* c */ "d": {"e": null, "f": -1e3}})";
  scv::Random random(1, 0);
  int refusals = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = whole;
    for (int k = 0; k < 2; ++k) text[random.below(text.size())] = whole[random.below(whole.size())];
    refusals += refused(text, {"a.1.b=2"}) == "accepted" ? 0 : 1;
  }
  CHECK(refusals > 1000);
  CHECK(refusals < 2000);
}

}  // namespace
}  // namespace scvhost
