// Text that could pass for something else.
#include <cmath>

#include "tests/io/scratch.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

const TableRequest heat{{"x", "t"}, {"T"}};

/// The text, with its commas replaced by each delimiter and its lines ended in each way.
Names saved_again(const std::string& text, std::string_view delimiters = ",;\t|") {
  Names texts;
  for (const char delimiter : delimiters) {
    for (const std::string ending : {"\n", "\r\n", "\r"}) {
      std::string& again = texts.emplace_back();
      for (const char c : text) again += c == '\n' ? ending : std::string{c == ',' ? delimiter : c};
    }
  }
  return texts;
}

TEST_CASE_FIXTURE(Scratch, "no row is lost and no value changed without a word") {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"x,t,T,n\n1,1,20,A\n2,2,21,\"\n3,3,22,\"\n", "line 3: a quote is never closed on its line"},
      {"n,x,t,T\nA,1,1,20\n\",2,2,21\n\",3,3,22\n", "would take in line 4"},
      {"x,t,T,n\n1,1,20,\"2 pipe\n2,2,21,a\n3,3,22,3\" pipe\n", "line 2: a quote"},
      {"x,t,T\n1,1,20\n#####,2,21\n", "line 3, column x: \"#####\" is not a number. A spread"},
      {"x,t,T\n#####,#####,#####\n1,1,20\n", "line 2, column x"},
      {"x,t,T\n1,1,20\n#REF!,#REF!,21\n", "line 3, column x: \"#REF!\""},
      {"x,t,T\n1,1,20\n#¡DIV/0!,2,21\n", "line 3, column x"},
      {"x,t,T\n1,1,20\n#NV,2,21,\n", "line 3, column x"},
      {"x,t,T\n1,1,20\n#Error,2,21\n", "line 3, column x"},
      {"x,t,T\n1,1,20\n#####,2\n", "line 3: expected 3 cells"},
      {"x,t,T\n500,1,20\n1.000,2,21\n1.500,3,22\n", "line 3, column x: \"1.000\" may have"},
      {"x,t,T\n1,1,1.234.567\n", "give the decimal mark"},
      {"x,t,T\n1,2024-01-02 03:04:05,20\n", "Dates and times are not converted"},
      {"x,t,Temp (K),T (std)\n1,1,293,0.1\n", R"x("T (std)" may not be T)x"},
      {"x,t,T (err)\n1,1,0.1\n", "\"err\" is not a known unit"},
      {"x,t,T (K) (std)\n1,1,0.1\n", "is not a known unit"},
      {"x,t,T (5 cm)\n1,1,0.1\n", "is not a known unit"},
      {"x,t,T [min]\n1,1,280\n", "may be a unit or a statistic"},
      {"x,t,T (1),T (2)\n1,1,2,3\n", "could both be T"},
      {"x,T [min]\n1,280\n", "no column \"t\""},
      {"x,T (s),t (K)\n1,1,280\n", "the unit of another quantity"},
      {"x,t,T（std）\n1,1,0.1\n", "is not a known unit"},
      {"x/L,t,T\n1,1,20\n", "no column \"x\""},
  };
  for (const auto& [text, message] : cases) {
    for (const std::string& again : saved_again(text)) {
      CAPTURE(again);
      CHECK(refusal({write("a.csv", again)}, heat) == Contains(message));
    }
  }
  CHECK(refusal({write("a.csv", "x;t;T;n\n1;1;2;\"\n2,2,3,\"\n")}, heat) ==
        Contains("line 2: a quote"));
  CHECK(refusal({write("a.txt", "x t T\n1 1 20\n#### 2 21\n")}, heat) == Contains("line 3"));
  CHECK(refusal({write("a.txt", "####,2\n1,1\n"), {{"x", "0"}}}, {{"x"}}) == Contains("line 1"));
  CHECK(refusal({write("a.csv", "x,T (K),u\n1,293,2\n")}) == Contains("another quantity"));
}

TEST_CASE_FIXTURE(Scratch, "loggers' headers are read, and their units kept") {
  const char* const campbell = R"("TOA5","st","CR1000","1234","OS"
"TIMESTAMP","x","t","T"
"TS","mm","min","°F"
"","Smp","Smp","Avg"
"2024-01-02 03:04:05",1,2,3
)";
  for (const std::string text : {
           "x (mm),t [min],T (°F)\n1,2,3\n",
           "x/mm,t / min,T/°F\n1,2,3\n",
           "\"x\n(mm)\",\"t\n(min)\",\"T\n(°F)\"\n1,2,3\n",
           "Run 3\n\nx,t,T\n\n[mm],(min),°F\n1,2,3\n",
           "x,t,T\n#mm,min,°F\n1,2,3\n",
           "x,t,T\nmm,min,°F\n1,2,3\nx,t,T\nmm,min,°F\n",
           campbell,
           "x (mm),t (min),T (std),T (°F),T_std,T (min)\n1,2,0.1,3,0.1,0\n",
           "n,x (mm),t (min),T (°F)\n#####,1,2,3\n##########\n###,,,\n",
       }) {
    for (const std::string& again : saved_again(text)) {
      CAPTURE(again);
      const Table table = read_table({write("a.csv", again)}, heat);
      CHECK(table.columns == Columns{{1}, {2}, {3}});
      CHECK(units_of(table) == R"(x in "mm", t in "min" and T in "°F")");
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "what follows a name") {
  const auto units = [&](const std::string& header, const TableSource& keys = {}) {
    return units_of(read_table({write("a.csv", header + "\n1;2;3\n"), keys.columns}, heat));
  };
  CHECK(units("x;t;T(x, t)").empty());
  CHECK(units("\"% X\";t;T（K）") == R"(T in "K")");
  CHECK(units("x (1);t [-];T").empty());
  CHECK(units("x;t;T\nm;s;1") == R"(x in "m" and t in "s")");
  CHECK(units("x;t;T (W/(m^2 K))") == R"x(T in "W/(m^2 K)")x");
  CHECK(units("x;t;T (\xB0\x43)") == R"(T in "\xb0C")");
  CHECK(units("x;t;T (std)", {.columns = {{"T", "T (std)"}}}).empty());
  CHECK(units("x;t;Temp (K)", {.columns = {{"T", "Temp (K)"}}}) == R"(T in "K")");
}

TEST_CASE_FIXTURE(Scratch, "a mark before three digits needs support") {
  const auto x = [&](const std::string& rows, std::optional<char> decimal = {}) {
    return read_table({.file = write("a.csv", rows), .decimal = decimal}, {{"x", "t"}}).columns[0];
  };
  CHECK(x("x;t\n500;0.5\n1.250;1\n") == Column{500, 1.25});
  CHECK(x("x,t\n500,1\n1.125,1\n") == Column{500, 1.125});
  CHECK(x("x\tt\n5.000\t1\n1.250\t1\n") == Column{5, 1.25});
  CHECK(x("x;t\n500;1\n1.250;1\n", '.') == Column{500, 1.25});
  CHECK(x("x;t\n1.250;1\n-1.234.567,5;1\n", ',') == Column{1250, -1234567.5});
  CHECK(x("x\tt\n1,250.5\t1\n", '.') == Column{1250.5});
  CHECK(x("x;t\n1\u00A0250,5;1\n2'000;1\n") == Column{1250.5, 2000});
  for (const char* text : {"x;t\n5.125;1\n", "x\tt\n5\t1\n1.125\t1\n", "x;t\n5;1\n1,500;1\n"}) {
    CHECK(refusal({write("a.csv", text)}) == Contains("or a thousands separator"));
  }
  CHECK(refusal({.file = write("a.csv", "x;t\n1.5;1\n"), .decimal = ','}) == Contains("line 2"));
}

TEST_CASE_FIXTURE(Scratch, "COMSOL's column for each time") {
  const TableRequest request{{"x", "t"}, {"u", "p"}};
  Names texts = saved_again(
      "% Length unit,mm\n% X,u (m/s) @ t=0,p @ t=0,u (m/s) @ t=0.5,p @ "
      "t=0.5\n1,2,3,4,5\n6,7,8,9,0\n");
  texts.emplace_back(
      "% Length unit:  mm\n% X   u (m/s) @ t=0, k=2  p @ t=0, k=2  u (m/s) @ t=0.5, k=2  "
      "p @ t=0.5, k=2\n1  2  3  4  5\n6  7  8  9  0\n");
  for (const std::string& text : texts) {
    CAPTURE(text);
    const TableSource source{write("a.txt", text)};
    const Table table = read_table(source, request);
    CHECK(table.columns == Columns{{1, 1, 6, 6}, {0, 0.5, 0, 0.5}, {2, 4, 7, 9}, {3, 5, 8, 0}});
    CHECK(table.units == Names{"mm", "", "m/s", ""});
    CHECK(refusal(source, {{"x"}, {"u"}}) == Contains("could both be u"));
  }
  const auto file = write("a.txt", "x  u @ t=0, k=1  u @ t=0, k=2\n1  2  3\n");
  CHECK(refusal({file}) == Contains("differ in no coordinate"));
  CHECK(read_table({file}, {{"x", "t", "k"}, {"u"}}).columns[2] == Column{1, 2});
  CHECK(read_table({file, {{"u", "u @ t=0, k=2"}}}, {{"x"}, {"u"}}).columns[1] == Column{3});
  CHECK(refusal({write("a.csv", "x,u @ t=0,p @ t=1\n1,2,3\n")}) == Contains("but not @ t=1"));
}

}  // namespace
}  // namespace scvhost
