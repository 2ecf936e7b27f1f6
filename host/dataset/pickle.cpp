#include "host/dataset/pickle.hpp"

#include <algorithm>

namespace scvhost {
namespace {

constexpr char long1 = '\x8a';
constexpr char long4 = '\x8b';

/// The bytes of the first instruction, with its argument. Python's pickletools lists them.
std::size_t instruction_bytes(std::string_view rest) {
  const auto is_one_of = [&](std::string_view codes) { return codes.contains(rest.front()); };
  const auto counted = [&](std::size_t width) {
    std::size_t count = 0;
    for (std::size_t k = std::min(width, rest.size() - 1); k > 0; --k) {
      count = 256 * count + static_cast<unsigned char>(rest[k]);
    }
    return 1 + width + count;
  };
  if (is_one_of("\x80Kqh")) return 2;              // PROTO, BININT1, BINPUT, BINGET
  if (is_one_of("M")) return 3;                    // BININT2
  if (is_one_of("Jrj")) return 5;                  // BININT, LONG_BINPUT, LONG_BINGET
  if (is_one_of("G\x95")) return 9;                // BINFLOAT, FRAME
  if (is_one_of("UC\x8a\x8c")) return counted(1);  // Short strings, LONG1
  if (is_one_of("XTB\x8b")) return counted(4);     // Strings, LONG4
  if (!is_one_of("c")) return 1;
  const std::size_t end = rest.find('\n', rest.find('\n') + 1);  // GLOBAL has two lines.
  return end == std::string_view::npos ? rest.size() : end + 1;
}

}  // namespace

std::string with_wide_integers(std::string_view pickle) {
  std::string result;
  while (!pickle.empty()) {
    const std::string_view instruction = pickle.substr(0, instruction_bytes(pickle));
    pickle.remove_prefix(instruction.size());
    const char code = instruction.front();
    if (code == long4 || (code == long1 && instruction.size() > 2 + 8)) {
      result += 'N';
    } else if (code == long1 && instruction.size() >= 2) {
      std::string bytes(instruction.substr(2));  // Little-endian, in two's complement
      bytes.resize(8, !bytes.empty() && (bytes.back() & 0x80) != 0 ? '\xff' : '\0');
      result.append({long1, '\x08'}).append(bytes);
    } else {
      result += instruction;
    }
  }
  return result;
}

}  // namespace scvhost
