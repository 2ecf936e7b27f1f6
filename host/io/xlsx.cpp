#include "host/io/xlsx.hpp"

#include <algorithm>
#include <generator>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <ranges>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/base/names.hpp"
#include "host/io/cells.hpp"
#include "host/io/zip.hpp"

namespace scvhost {
namespace {

using Node = pugi::xml_node;

constexpr std::size_t most_part_bytes = 200'000'000;
constexpr double memory_per_byte = 14;  // Two nodes and three attributes for a cell of 30 bytes
constexpr std::size_t most_rows = 1'048'576;
constexpr std::size_t most_columns = 16'384;
constexpr std::size_t padded_rows = 1000;

/// Programs differ in the prefixes that they give to namespaces, so those are passed over.
bool is_named(std::string_view whole, std::string_view name) {
  return whole.substr(whole.find(':') + 1) == name;
}

Node child(Node node, std::string_view name) {
  return node.find_child([&](Node each) { return is_named(each.name(), name); });
}

std::generator<Node> children(Node node, std::string_view name) {
  for (const Node each : node.children()) {
    if (is_named(each.name(), name)) co_yield each;
  }
}

std::string_view attribute(Node node, std::string_view name) {
  return node.find_attribute([&](pugi::xml_attribute each) { return is_named(each.name(), name); })
      .value();
}

/// One XML file of the archive.
class XmlPart {
 public:
  XmlPart(const std::vector<ZipEntry>& entries, const std::string& name) {
    const auto entry = std::ranges::find(entries, name, &ZipEntry::name);
    if (entry == entries.end()) throw InputError("this is not an XLSX file: it has no {}.", name);
    const double most = std::min<double>(most_part_bytes, usable_memory() / 2 / memory_per_byte);
    if (static_cast<double>(entry->size) > most) {
      throw InputError("{} unpacks to {} bytes, past the limit of {:.0f}. Save the sheet as CSV.",
                       name, entry->size, most);
    }
    const Bytes bytes = entry->open();
    text_ = bytes(0, entry->size);
    bytes(0, 1);  // For the checksum.
    constexpr unsigned options = pugi::parse_default | pugi::parse_ws_pcdata_single;
    if (const auto parsed = document_.load_buffer_inplace(text_.data(), text_.size(), options);
        !parsed) {
      throw InputError("the file is damaged: {}: {}.", name, parsed.description());
    }
  }

  Node root() const { return document_.document_element(); }

 private:
  std::string text_;
  pugi::xml_document document_;
};

/// A string is plain, or in runs with a font each.
std::string string_of(Node item) {
  std::string text(child(item, "t").child_value());
  for (const Node run : children(item, "r")) text += child(run, "t").child_value();
  return text;
}

/// Whether a number format has a day, an hour or the like, apart from what it only quotes.
bool shows_date(std::string_view code) {
  for (std::size_t k = 0; k < code.size(); ++k) {
    if (code[k] == '"') {
      k = std::min(code.find('"', k + 1), code.size());
    } else if (code[k] == '[') {  // "[h]" counts hours; "[Red]" is a colour.
      const std::size_t end = std::min(code.find(']', k), code.size());
      if (code.find_first_not_of("hHmMsS", k + 1) == end) return true;
      k = end;
    } else if (std::string_view("\\_*").contains(code[k])) {
      ++k;
    } else if (std::string_view("yYmMdDhHsS").contains(code[k])) {
      return true;
    }
  }
  return false;
}

/// For each style. The formats that are built in are in section 18.8.30.
std::vector<bool> date_styles(Node styles) {
  std::map<std::string_view, std::string_view> codes;
  for (const Node format : children(child(styles, "numFmts"), "numFmt")) {
    codes[attribute(format, "numFmtId")] = attribute(format, "formatCode");
  }
  std::vector<bool> dates;
  for (const Node style : children(child(styles, "cellXfs"), "xf")) {
    const std::string_view id = attribute(style, "numFmtId");
    const int n = parse_plain<int>(id).value_or(0);
    dates.push_back(codes.contains(id) ? shows_date(codes[id])
                                       : (n >= 14 && n <= 22) || (n >= 27 && n <= 36) ||
                                             (n >= 45 && n <= 47) || (n >= 50 && n <= 58));
  }
  return dates;
}

struct Workbook {
  std::vector<ZipEntry> entries;
  Names strings;
  std::vector<bool> is_date;  ///< By style
  /// A program that cannot calculate saves 0 for each formula, and asks Excel to do it on loading.
  bool is_uncalculated = false;

  std::string text_in(Node cell) const {
    const std::string_view type = attribute(cell, "t");
    const std::string_view value = trimmed(child(cell, "v").child_value());
    if (type == "inlineStr") return string_of(child(cell, "is"));
    if (child(cell, "f") && (value.empty() ? type != "str" : is_uncalculated && value == "0")) {
      return std::string(unsaved_formula_cell);
    }
    if (value.empty() || type == "str" || type == "e") return std::string(value);
    if (type == "b") return value == "0" ? "FALSE" : "TRUE";
    if (type == "s") {
      const std::size_t index = parse_plain<std::size_t>(value).value_or(strings.size());
      if (index >= strings.size()) throw InputError("the file is damaged: no string {}.", value);
      return strings[index];
    }
    const std::size_t style = parse_plain<std::size_t>(attribute(cell, "s")).value_or(0);
    if (type == "d" || (style < is_date.size() && is_date[style])) return std::string(date_cell);
    // With its exponent, a number cannot be taken for one with a thousands separator.
    return value.contains('.') && !value.contains('e') && !value.contains('E')
               ? std::string(value) + "e0"
               : std::string(value);
  }

  /// The cells up to the last that holds something.
  Names cells_in(Node row) const {
    Names cells;
    std::size_t column = 0;  // From 1, as A is. A cell without a reference follows the last.
    for (const Node cell : children(row, "c")) {
      const std::string_view reference = attribute(cell, "r");
      std::size_t given = 0;
      for (const char c : reference.substr(0, 4)) {
        if (c >= 'A' && c <= 'Z') given = 26 * given + (c - 'A' + 1);
      }
      column = given > 0 ? given : column + 1;
      if (column > most_columns) throw InputError("the file is damaged: cell {}.", reference);
      std::string text = text_in(cell);
      if (text.empty()) continue;
      cells.resize(std::max(cells.size(), column));
      cells[column - 1] = std::move(text);
    }
    const bool is_comment = cells.size() == 1 && comment_in(cells[0]);
    return is_comment ? Names{} : cells;
  }
};

void append_line(std::string& text, const Names& cells, std::size_t width) {
  for (std::size_t c = 0; !cells.empty() && c < std::max(width, cells.size()); ++c) {
    text += c == 0 ? "\"" : "\t\"";
    for (const char letter : c < cells.size() ? std::string_view(cells[c]) : "") {
      text.append(letter == '"' ? 2 : 1, static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
    }
    text += '"';
  }
  text += '\n';
  if (text.size() > most_part_bytes) {
    throw InputError("its cells are past the limit of {} bytes of text.", most_part_bytes);
  }
}

std::string text_of_sheet(const Workbook& book, const std::string& path) {
  const XmlPart part(book.entries, path);
  const Node data = child(part.root(), "sheetData");
  std::size_t width = 0;
  for (const Node row : children(data, "row") | std::views::take(padded_rows)) {
    width = std::max(width, book.cells_in(row).size());
  }
  std::string text;
  for (std::size_t lines = 0; const Node row : children(data, "row")) {
    const std::size_t number = parse_plain<std::size_t>(attribute(row, "r")).value_or(lines + 1);
    if (number <= lines || number > most_rows) {
      throw InputError("the file is damaged: row {} follows row {}.", number, lines);
    }
    text.append(number - 1 - std::exchange(lines, number), '\n');
    append_line(text, book.cells_in(row), number <= padded_rows ? width : 0);
  }
  return text;
}

}  // namespace

std::vector<Sheet> sheets_in(const std::filesystem::path& file) {
  const auto book = std::make_shared<Workbook>(zip_entries(file, "XLSX"));
  const XmlPart workbook(book->entries, "xl/workbook.xml");
  const XmlPart relations(book->entries, "xl/_rels/workbook.xml.rels");
  const std::string_view recalculate =
      attribute(child(workbook.root(), "calcPr"), "fullCalcOnLoad");
  book->is_uncalculated = recalculate == "1" || recalculate == "true";

  std::map<std::string_view, std::string> paths;
  for (const Node relation : children(relations.root(), "Relationship")) {
    const std::string_view type = attribute(relation, "Type");
    const std::string path = (std::filesystem::path("/xl") / attribute(relation, "Target"))
                                 .lexically_normal()
                                 .relative_path();
    if (type.ends_with("/worksheet")) {
      paths[attribute(relation, "Id")] = path;
    } else if (type.ends_with("/styles")) {
      book->is_date = date_styles(XmlPart(book->entries, path).root());
    } else if (type.ends_with("/sharedStrings") &&
               std::ranges::contains(book->entries, path, &ZipEntry::name)) {
      const XmlPart strings(book->entries, path);
      for (const Node item : children(strings.root(), "si")) {
        book->strings.push_back(string_of(item));
      }
    }
  }
  std::vector<Sheet> sheets;
  for (const Node sheet : children(child(workbook.root(), "sheets"), "sheet")) {
    const auto found = paths.find(attribute(sheet, "id"));
    if (found == paths.end()) continue;  // A chart
    const std::string_view state = attribute(sheet, "state");
    sheets.push_back({std::string(attribute(sheet, "name")), !state.empty() && state != "visible",
                      [book, path = found->second] { return text_of_sheet(*book, path); }});
  }
  if (sheets.empty()) throw InputError("the workbook has no sheet of cells.");
  return sheets;
}

}  // namespace scvhost
