// NPY, as in the documentation of numpy.lib.format, and NPZ, which is a ZIP file of them.

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <numeric>

#include "host/base/error.hpp"
#include "host/io/arrays.hpp"
#include "host/io/selection.hpp"
#include "host/io/zip.hpp"

namespace scvhost {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = std::size_t{1} << 20;
constexpr std::size_t longest_record = std::size_t{1} << 20;
constexpr std::size_t copied_bytes = std::size_t{1} << 20;
constexpr int deepest_nesting = 16;

/// Starts again from the first byte.
using Open = std::function<Bytes()>;

std::string take(const Bytes& bytes, std::size_t count, std::size_t skipped = 0) {
  std::string taken = bytes(skipped, count);
  if (taken.size() < count) throw InputError("the file is cut short.");
  return taken;
}

[[noreturn]] void refuse_header() { throw InputError("this is not a valid NPY header."); }

/// The header is a Python literal. A dictionary's items are its keys and values in turn.
struct Literal {
  std::string text;
  std::vector<Literal> items;
};

Literal parse_literal(std::string_view& rest, int depth = 0) {
  if (rest.empty() || depth > deepest_nesting) refuse_header();
  Literal literal;
  if (rest.find_first_of("{[(") == 0) {
    rest.remove_prefix(1);
    for (;;) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" ,:"), rest.size()));
      if (rest.find_first_of("}])") == 0) break;
      literal.items.push_back(parse_literal(rest, depth + 1));
    }
    rest.remove_prefix(1);
    return literal;
  }
  const std::size_t quote = rest.find_first_of("'\"") == 0 ? 1 : 0;
  const std::size_t end = quote ? rest.find(rest.front(), 1) : rest.find_first_of(" ,:}])");
  if (end == std::string_view::npos) refuse_header();
  literal.text = rest.substr(quote, end - quote);
  rest.remove_prefix(end + quote);
  return literal;
}

const Literal& entry(const Literal& dictionary, std::string_view key) {
  for (std::size_t k = 0; k + 1 < dictionary.items.size(); k += 2) {
    if (dictionary.items[k].text == key) return dictionary.items[k + 1];
  }
  refuse_header();
}

ArrayShape shape_in(const Literal& tuple) {
  ArrayShape shape;
  for (const Literal& item : tuple.items) {
    const auto length = parse_index(item.text);
    if (!length) refuse_header();
    shape.push_back(*length);
  }
  return shape;
}

using Decode = double (*)(const char* bytes, bool big_endian);

template <typename Number>
double decode(const char* bytes, bool big_endian) {
  std::array<char, sizeof(Number)> copy{};
  std::copy_n(bytes, copy.size(), copy.begin());
  if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(copy);
  return static_cast<double>(std::bit_cast<Number>(copy));
}

Decode decoder_of(char kind, std::size_t bytes) {
  static const std::map<std::pair<char, std::size_t>, Decode> decoders{
      {{'f', 2}, decode<_Float16>},      {{'f', 4}, decode<float>},
      {{'f', 8}, decode<double>},        {{'b', 1}, decode<std::uint8_t>},
      {{'i', 1}, decode<std::int8_t>},   {{'i', 2}, decode<std::int16_t>},
      {{'i', 4}, decode<std::int32_t>},  {{'i', 8}, decode<std::int64_t>},
      {{'u', 1}, decode<std::uint8_t>},  {{'u', 2}, decode<std::uint16_t>},
      {{'u', 4}, decode<std::uint32_t>}, {{'u', 8}, decode<std::uint64_t>}};
  const auto found = decoders.find({kind, bytes});
  return found == decoders.end() ? nullptr : found->second;
}

struct Member {
  std::string name;
  std::size_t offset;
  Decode decode;  ///< Null for anything but one number.
  bool big_endian;
};

/// One element of an array: a number, the parts of a complex one, or a structure's fields.
struct Record {
  std::vector<Member> members;
  std::size_t bytes = 0;
  bool pickled = false;
};

/// `type` is like "<f8", or a list of (name, type) or (name, type, shape).
void add_members(Record& record, const std::string& name, const Literal& type) {
  for (const Literal& field : type.items) {
    if (field.items.size() < 2) refuse_header();
    const std::string field_name = member_name(name, field.items[0].text);
    if (field.items.size() == 2) {
      add_members(record, field_name, field.items[1]);
      continue;
    }
    Record element;
    add_members(element, field_name, field.items[1]);
    record.members.push_back({field_name});
    record.bytes += element.bytes * value_count(shape_in(field.items[2]));
    record.pickled |= element.pickled;
  }
  if (type.items.empty()) {
    const std::string_view code = type.text;
    if (code.size() < 2) refuse_header();
    const char kind = code[1];
    const bool big_endian = code[0] == '>';
    const std::size_t size = parse_index(code.substr(2, code.find('[') - 2)).value_or(0);
    if (size > longest_record) refuse_header();
    if (kind == 'c') {
      const Decode part = decoder_of('f', size / 2);
      record.members.push_back({member_name(name, "re"), record.bytes, part, big_endian});
      record.members.push_back(
          {member_name(name, "im"), record.bytes + size / 2, part, big_endian});
    } else if (kind != 'V') {
      record.members.push_back({name, record.bytes, decoder_of(kind, size), big_endian});
    }
    record.bytes += kind == 'U' ? 4 * size : size;
    record.pickled |= kind == 'O';
  }
  if (record.bytes > longest_record) refuse_header();
}

Literal read_header(const Bytes& bytes) {
  if (take(bytes, magic.size()) != magic) refuse_header();
  const bool short_length = take(bytes, 2).front() == 1;
  const auto length =
      static_cast<std::size_t>(short_length ? decode<std::uint16_t>(take(bytes, 2).data(), false)
                                            : decode<std::uint32_t>(take(bytes, 4).data(), false));
  if (length > longest_header) refuse_header();
  const std::string text = take(bytes, length);
  std::string_view rest = text;
  return parse_literal(rest);
}

/// Hands `use` the member of each record at these positions, which must rise, and then sees that
/// the file is whole.
template <typename Use>
void read_records(const Bytes& bytes, const Strides& positions, std::size_t total,
                  std::size_t stride, const Member& member, const Use& use) {
  read_header(bytes);
  std::size_t passed = 0;
  for_each_row(positions, [&](const IndexRange& row) {
    const std::size_t gap = stride * row.step;
    for (std::size_t done = 0; done < row.count;) {
      const std::size_t count = std::min(row.count - done, 1 + copied_bytes / gap);
      const std::size_t start = stride * row.start + gap * done;
      const std::string block = take(bytes, gap * (count - 1) + stride, start - passed);
      for (std::size_t at = member.offset; at < block.size(); at += gap) {
        use(member.decode(&block[at], member.big_endian));
      }
      passed = start + block.size();
      done += count;
    }
  });
  if (passed < total * stride) take(bytes, 1, total * stride - passed - 1);
  bytes(0, 1);  // A ZIP entry's checksum is tested on reading past its end.
}

Array array_of(const Member& member, std::size_t stride, const ArrayShape& shape, bool column_major,
               const Open& open) {
  const auto read = [=] {
    const std::size_t count = value_count(shape);
    Column values;  // It grows with the bytes that are there, whatever the header claims.
    read_records(open(), {0, {count}, {1}}, count, stride, member,
                 [&](double value) { values.push_back(value); });
    return values;
  };
  const auto read_slab = [=](const Slab& slab, std::span<float> values) {
    const auto total = std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
    float* next = values.data();
    read_records(open(), strides_of(slab, shape, column_major), total, stride, member,
                 [&](double value) { *next++ = static_cast<float>(value); });
  };
  return {member.name, shape, column_major, read, read_slab};
}

void add_arrays(Arrays& arrays, const std::string& name, const Open& open) {
  const Literal header = read_header(open());
  const ArrayShape shape = shape_in(entry(header, "shape"));
  const bool column_major = entry(header, "fortran_order").text == "True";
  Record record;
  add_members(record, name, entry(header, "descr"));
  for (const Member& member : record.members) {
    if (member.decode == nullptr || record.pickled) {
      arrays.push_back(not_numbers(member.name, shape));
    } else {
      arrays.push_back(array_of(member, record.bytes, shape, column_major, open));
    }
  }
}

}  // namespace

Arrays npy_arrays(const std::filesystem::path& file) {
  Arrays arrays;
  add_arrays(arrays, "", [file]() -> Bytes {
    auto stream = std::make_shared<std::ifstream>(file, std::ios::binary);
    if (!*stream) throw InputError("{}.", std::strerror(errno));
    return [stream](std::size_t skipped, std::size_t count) {
      if (skipped > 0) stream->seekg(static_cast<std::streamoff>(skipped), std::ios::cur);
      std::string bytes(count, 0);
      bytes.resize(stream->read(bytes.data(), static_cast<std::streamsize>(count)).gcount());
      return bytes;
    };
  });
  for (Array& array : arrays) array.seekable = true;
  return arrays;
}

Arrays npz_arrays(const std::filesystem::path& file) {
  constexpr std::string_view ending = ".npy";
  Arrays arrays;
  for (const ZipEntry& entry : zip_entries(file, "NPZ")) {
    if (!entry.name.ends_with(ending)) continue;
    add_arrays(arrays, entry.name.substr(0, entry.name.size() - ending.size()), entry.open);
  }
  return arrays;
}

}  // namespace scvhost
