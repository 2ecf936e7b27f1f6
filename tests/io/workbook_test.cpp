#include <cmath>

#include "host/io/zip.hpp"
#include "tests/io/scratch.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

const std::filesystem::path workbooks = SCV_SOURCE_DIR "/tests/io/workbooks";

TEST_CASE("a table is found among sheets, titles and notes") {
  const Table table = read_table({workbooks / "log.xlsx"}, x_t_u);
  CHECK(table.columns[0] == Column{500, 1.125, 2});
  CHECK(table.columns[1] == Column{0, 2, 4});
  CHECK(table.columns[2][0] == 20);
  CHECK(std::isnan(table.columns[2][1]));
  CHECK(table.columns[2][2] == 22);
  CHECK(table.units == Names{"mm", "s", ""});
  CHECK(read_table({.file = workbooks / "log.xlsx", .rows = "-1:"}, x_t_u).columns[0] == Column{2});
}

TEST_CASE("a sheet is chosen by its name") {
  CHECK(read_table({.file = workbooks / "log.xlsx", .sheet = "Old"}, x_t_u).columns ==
        Columns{{7}, {8}, {9}});
  CHECK(read_table({.file = workbooks / "inline.xlsx", .sheet = "plain"}, x_t_u).columns ==
        Columns{{1}, {2}, {3.5}});
  CHECK(refusal({workbooks / "inline.xlsx"}) == Contains(R"("plain" and "date" both have)"));
  CHECK(refusal({.file = workbooks / "log.xlsx", .sheet = "log"}) == Contains("mean \"Log\"?"));
  CHECK(refusal({workbooks / "log.xlsx"}, {{"y"}}) == Contains("no sheet has the columns y"));
}

TEST_CASE("a cell that holds no measurement is refused with its place") {
  const auto fault = [](const char* name, const char* sheet) {
    return refusal({.file = workbooks / name, .sheet = sheet});
  };
  CHECK(fault("faults.xlsx", "error") == Contains(R"(sheet "error", row 2, column u: "#DIV/0!")"));
  CHECK(fault("faults.xlsx", "text") == Contains("\"none yet\" is not a number"));
  CHECK(fault("faults.xlsx", "flag") == Contains("\"TRUE\" is not a number"));
  CHECK(fault("faults.xlsx", "zero") == Contains("no result of this formula"));
  CHECK(fault("inline.xlsx", "formula") == Contains("no result of this formula"));
  CHECK(fault("inline.xlsx", "date") == Contains("Dates and times are not converted"));
  CHECK(fault("inline.xlsx", "duration") == Contains("Dates and times are not converted"));
}

TEST_CASE_FIXTURE(Scratch, "a sheet's XML as other programs write it") {
  const auto with_rows = [&](const std::string& rows) {
    std::vector<std::pair<std::string, std::string>> entries;
    for (const ZipEntry& entry : zip_entries(workbooks / "inline.xlsx", "XLSX")) {
      entries.emplace_back(entry.name, entry.open()(0, entry.size));
      if (!entry.name.ends_with("sheet1.xml")) continue;
      entries.back().second =
          "<a:worksheet><a:sheetData><a:row><a:c t='inlineStr'><a:is><a:t>x</a:t></a:is></a:c>"
          "</a:row>" +
          rows + "</a:sheetData></a:worksheet>";
    }
    write_zip(folder / "a.xlsx", entries);
    return TableSource{.file = folder / "a.xlsx", .sheet = "plain"};
  };
  CHECK(read_table(with_rows("<row><c><v>1.5E-3</v></c></row>"), {{"x"}}).columns[0] ==
        Column{0.0015});
  CHECK(refusal(with_rows("<row r='2000000'/>"), {{"x"}}) == Contains("damaged: row 2000000"));
  CHECK(refusal(with_rows("<row><c t='s'><v>99</v></c></row>"), {{"x"}}) == Contains("no string"));
  CHECK(refusal(with_rows("<row>"), {{"x"}}) == Contains("damaged: xl/worksheets/sheet1.xml"));
  CHECK(refusal({write("b.xlsx", "x,t\n1,2\n")}) == Contains("not a whole XLSX file"));
  CHECK(refusal({write("b.xls", "")}) == Contains("save this workbook as .xlsx"));
}

}  // namespace
}  // namespace scvhost
