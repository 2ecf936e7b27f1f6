#include "host/io/sheet_choice.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/io/csv_layout.hpp"
#include "host/io/xlsx.hpp"

namespace scvhost {
namespace {

Text text_of(const Sheet& sheet) {
  return {{}, sheet.name, std::make_shared<std::string>(sheet.text())};
}

bool has_needed_columns(const Text& text, const Wanted& wanted) {
  try {
    Lines lines = text.lines();
    const Names header = find_layout(lines, wanted).header;
    const auto is_there = [&](const WantedColumn& column) {
      return std::ranges::any_of(header, [&](auto& h) { return resembles(h, column.in_file); });
    };
    return std::ranges::any_of(wanted, is_there) &&
           std::ranges::all_of(wanted, [&](auto& one) { return !one.needed || is_there(one); });
  } catch (const InputError&) {
    return false;  // It has no table.
  }
}

}  // namespace

Text chosen_sheet(const TableSource& source, const TableRequest& request) {
  if (source.decimal) throw InputError("decimal: the numbers of a workbook have no decimal mark.");
  const Wanted wanted = wanted_columns(source, request);
  std::vector<Sheet> sheets = sheets_in(source.file);
  if (!source.sheet.empty())
    return text_of(sheets[find_name("sheet", source.sheet, names_of(sheets))]);
  const Names all = names_of(sheets);
  std::erase_if(sheets, [](const Sheet& sheet) { return sheet.hidden; });
  if (sheets.size() == 1) return text_of(sheets[0]);
  std::optional<Text> chosen;
  for (const Sheet& sheet : sheets) {
    Text text = text_of(sheet);
    if (!has_needed_columns(text, wanted)) continue;
    if (chosen) {
      throw InputError(R"(the sheets "{0}" and "{1}" both have the columns. Choose one, as in )"
                       R"("sheet": "{0}".)",
                       *chosen->sheet, sheet.name);
    }
    chosen = std::move(text);
  }
  if (chosen) return *chosen;
  throw InputError(R"(no sheet has the columns {}. Give "sheet", one of {}, and "columns".)",
                   listed(names_of(wanted)), listed(all));
}

}  // namespace scvhost
