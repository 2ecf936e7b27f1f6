#include <cmath>

#include "tests/io/scratch.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

const Columns clean{{0.5, -1}, {0, 2}, {0.001, 4.25}};

TEST_CASE_FIXTURE(Scratch, "a file as people save it reads like the clean one") {
  for (const std::string text : {
           "x,t,u\n0.5,0,0.001\n-1,2,4.25\n",
           "\xEF\xBB\xBFx,t,u\r\n0.5,0,0.001\r\n-1,2,4.25",
           "x,t,u\r0.5,0,0.001\r-1,2,4.25\r",
           "sep=;\nx;t;u\n0,5;0;0,001\n-1;2;4,25\n",
           "x\tt\tu\n0,5\t0\t1,0E-3\n-1\t2\t4,25\n",
           "x,t,u\n\"0,5\",0,\"0,001\"\n-1,2,\"4,25\"\n",
           "    x   t      u\n  0.5   0  1.0D-03\n -1.0  +2   4.25  \n",
           "\"x\", \"t\" , u \n\"0.5\", 0, .001\n\u22121, 2., 4.25\n",
           "U,X,T\n0.001,0.5,0\n4.25,-1,2\n",
           "x (m),t [s],u (m/s)\n0.5,0,0.001\n-1,2,4.25\n",
           ",x,note,t,u\n0,0.5,\"a, \"\"b\"\"\nc\",0,0.001\n1,-1,5\" pipe \xE9,2,4.25\n",
           "label,x,t,u\n#a,0.5,0,0.001\n% b,-1,2,4.25\n",
           "u against x and t\nRun,3\n\nx,t,u\n\n0.5,0,0.001\n,,\n# pause\n-1,2,4.25\n\n",
           "x,t,u\n# x t u\n0.5,0,0.001\n#7,7,7\nx,t,u\n-1,2,4.25\n",
           "x,t,u\nm,s,\n0.5,0,0.001\n-1,2,4.25\n",
           "Field,u\nNodes,2\nx,t,u\n0.5,0,0.001\n-1,2,4.25\n",
           "x,t,u,\n0.5,0,0.001,\n-1,2,4.25\n",
           "x,t,u\n0.5,0,0.001,\n-1,2,4.25,\n",
           "# x t u\n0.5 0 0.001\n-1 2 4.25 # last\n",
           "# x,t,u\n0.5 0 0.001\n-1 2 4.25\n",
           "# x t u\n0.5,0,0.001\n-1,2,4.25\n",
           "% Nodes:  2\n% Description:  u\n% x   t   u (K) @ k=1\n0.5   0 0.001\n-1  2  4.25\n",
           "% Model,a.mph\n% Nodes,2\n% X,t,u (K)\n0.5,0,0.001\n-1,2,4.25\n",
       }) {
    CAPTURE(text);
    const Table table = read_table({write("a.csv", text)}, x_t_u);
    CHECK(table.names == Names{"x", "t", "u"});
    CHECK(table.columns == clean);
  }
}

TEST_CASE_FIXTURE(Scratch, "a faulty or ambiguous file is refused with its place and cause") {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "empty"},
      {"x,t,u\n", "no rows"},
      {"0.5,0,1\n", R"("columns": {"x": "0", "t": "1", "u": "2"})"},
      {"x,time,u\n1,2,3\n", "no column \"t\". The columns are x, time and u."},
      {"a;b\n1;2\n", "The columns are a and b."},
      {"x,t,u,u\n1,2,3,4\n", "could both be u"},
      {"x,t,u (K),u (C)\n1,2,3,4\n", "could both be u"},
      {"x,t,u\r\n1,2,3\r\n\r\n1,2", "line 4: expected 3 cells"},
      {"x,t,u\n0,5,2,3\n", "line 2: expected 3 cells"},
      {"x,t,u\n1,2,3x\n", "line 2, column u: \"3x\" is not a number"},
      {"x,t,u\n1,2,-inf\n", "line 2, column u: the value is infinite"},
      {"x,t,u\n1,2,1e999\n", "line 2, column u"},
      {"x,t,u\n#DIV/0!,2,3\n1,2,3\n", "line 2, column x: \"#DIV/0!\" is not a number"},
      {"x,t,u\n1,,3\n", "line 2, column t: no value"},
      {"x,t,u\n1,2,\"3\n4,5,6\n", "line 2: a quote is never closed"},
      {"x,t,u\n1,2,\"3\n\n4,\"\",6\n7\",\"\n", "line 2: a quote is never closed"},
      {"x;t;u\n0,5;2;1.234\n", "line 2, column u: \"1.234\" is ambiguous"},
      {"x\tt\tu\n1\t2\t1,234\n", "line 2, column u: \"1,234\" may have"},
      {"n,x,t,u\n1,1,2,3\n#2,1,2,3\n", "line 3 may be a comment or a row"},
      {std::string("\xFF\xFEx\0,\0", 6), "not UTF-8"},
      {"x,t,u\n" + std::string(2'000'000, '1'), "line 2 is longer"},
  };
  for (const auto& [text, message] : cases) {
    CHECK(refusal({write("a.csv", text)}) == Contains(message));
  }
  CHECK(refusal({folder / "absent.csv"}) == Contains("No such file"));
  CHECK(refusal({folder}) == Contains("folder"));
}

TEST_CASE_FIXTURE(Scratch, "names that differ in case stay apart") {
  const TableRequest heat{{"t"}, {"T", "q"}};
  CHECK(read_table({write("a.csv", "T,t\n300,1\n")}, heat).columns == Columns{{1}, {300}});
  CHECK(read_table({write("a.csv", "T (K),t (s)\n300,1\n")}, heat).columns == Columns{{1}, {300}});
  CHECK(read_table({write("a.csv", "t\n1\n")}, heat).names == Names{"t"});
  CHECK(refusal({write("a.csv", "T,q\n300,1\n")}, heat) == Contains("no column \"t\""));
}

TEST_CASE_FIXTURE(Scratch, "neither a title nor a row is taken for the header") {
  for (const char* text : {"u and v along x\nx,u\n1,2\n", "# x u\n# v at x is lost\n1 2\n",
                           "x,u,a,b,c\n1,2,x,u,v\n"}) {
    CAPTURE(text);
    CHECK(read_table({write("a.csv", text)}, {{"x"}, {"u", "v"}}).columns == Columns{{1}, {2}});
  }
}

TEST_CASE_FIXTURE(Scratch, "gaps and the missing value are not observed") {
  const auto file = write("a.csv", "u,x,t\n,1,1\nNaN,1,1\n#N/A,1,1\n-999,1,1\n7,1,1\n");
  const Column u = read_table({.file = file, .missing = -999}, x_t_u).columns[2];
  REQUIRE(u.size() == 5);
  for (int r = 0; r < 4; ++r) CHECK(std::isnan(u[r]));
  CHECK(u[4] == 7);
}

TEST_CASE_FIXTURE(Scratch, "columns renames, and leaves the other fields out") {
  const auto file = write("a.csv", "x,time,u,w.re,w.im\n1,2,3,4,5\n");
  const TableRequest request{{"x", "t"}, {"u", "psi.re", "psi.im"}};
  const Table table = read_table({file, {{"psi", "w"}, {"t", "time"}}}, request);
  CHECK(table.names == Names{"x", "t", "psi.re", "psi.im"});
  CHECK(table.columns == Columns{{1}, {2}, {4}, {5}});
  CHECK(table.ignored == Names{"u"});
  CHECK(refusal({file, {{"time", "t"}}}) == Contains("no name \"time\""));
  CHECK(refusal({file, {{"t", "time"}, {"u", "v"}}}) == Contains("no column \"v\""));
}

TEST_CASE_FIXTURE(Scratch, "columns without names are read by position") {
  TableSource source{.columns = {{"x", "1"}, {"t", "0"}, {"u", "2"}}};
  for (const std::string text :
       {"0,0.5,0.001\n2,-1,4.25\n", "# note\n0 0,5 0,001\n2 -1 4,25\n", "0;0,5;0,001\n2;-1;4,25\n",
        "0, 0.5, 0.001\n2, -1, 4.25\n", "a,b,c\n0,0.5,0.001\n2,-1,4.25\n"}) {
    CAPTURE(text);
    source.file = write("a.txt", text);
    CHECK(read_table(source, x_t_u).columns == clean);
  }
  source.file = write("a.txt", "0,1,2\n0,0.5,0.001\n2,-1,4.25\n");
  CHECK(refusal(source) == Contains("header or data"));
  source.rows = "1:";
  CHECK(read_table(source, x_t_u).columns == clean);
}

TEST_CASE_FIXTURE(Scratch, "rows is a Python slice over the data rows") {
  const auto file = write("a.csv", "x\n0\n\n1\n2\n# note\n3\n4\n");
  const auto x = [&](const char* rows) {
    return read_table({.file = file, .rows = rows}, {{"x"}}).columns[0];
  };
  CHECK(x("::2") == Column{0, 2, 4});
  CHECK(x("1:4:2") == Column{1, 3});
  CHECK(x("-2:") == Column{3, 4});
  CHECK(x("-9:-3") == Column{0, 1});
  CHECK(x("3:99") == Column{3, 4});
  for (const char* rows : {"3", "::0", "::-1", "a:b", "1:2:3:4", "5:"}) {
    CHECK(refusal({.file = file, .rows = rows}, {{"x"}}) == Contains(rows));
  }
}

TEST_CASE_FIXTURE(Scratch, "a long file arrives in pieces, in order, with its lines counted") {
  constexpr std::size_t count = 100'000;
  std::string text = "x\r\n";
  Column expected;
  for (std::size_t r = 0; r < count; ++r) {
    text += std::to_string(r) + "\r\n";
    expected.push_back(r);
  }
  Column seen;
  stream_table({write("a.csv", text)}, {{"x"}}, [&](Table&& piece) {
    CHECK(row_count(piece.columns) < count / 2);
    seen.insert(seen.end(), piece.columns[0].begin(), piece.columns[0].end());
  });
  CHECK(seen == expected);
  CHECK(read_table({folder / "a.csv"}, {{"x"}}).columns[0] == expected);
  CHECK(refusal({write("a.csv", text + "?")}, {{"x"}}) == Contains("line 100002,"));
}

}  // namespace
}  // namespace scvhost
