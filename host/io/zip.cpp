#include "host/io/zip.hpp"

#include <zip.h>

#include <algorithm>
#include <memory>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

constexpr std::size_t longest_skip = std::size_t{1} << 20;

std::string error_text(int code) {
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  return cause;
}

std::string next_bytes(zip_file_t* file, std::size_t count) {
  std::string bytes(count, 0);
  const zip_int64_t read = zip_fread(file, bytes.data(), count);
  if (read < 0) throw InputError("the file is damaged: {}.", zip_file_strerror(file));
  bytes.resize(read);
  return bytes;
}

Bytes open_entry(const std::shared_ptr<zip_t>& archive, zip_uint64_t index) {
  zip_file_t* const opened = zip_fopen_index(archive.get(), index, 0);
  if (opened == nullptr) throw InputError("{}.", zip_strerror(archive.get()));
  const std::shared_ptr<zip_file_t> file(opened, zip_fclose);
  return [file](std::size_t skipped, std::size_t count) {
    while (skipped > 0) {
      const std::size_t passed = next_bytes(file.get(), std::min(skipped, longest_skip)).size();
      if (passed == 0) break;
      skipped -= passed;
    }
    return next_bytes(file.get(), count);
  };
}

}  // namespace

std::vector<ZipEntry> zip_entries(const std::filesystem::path& file, std::string_view format) {
  int code = 0;
  zip_t* const opened = zip_open(file.c_str(), ZIP_RDONLY, &code);
  if (opened == nullptr) {
    throw InputError("this is not a whole {} file: {}.", format, error_text(code));
  }
  const std::shared_ptr<zip_t> archive(opened, zip_discard);
  std::vector<ZipEntry> entries;
  for (zip_int64_t k = 0; k < zip_get_num_entries(opened, 0); ++k) {
    zip_stat_t entry;
    if (zip_stat_index(opened, k, 0, &entry) != 0) continue;
    entries.push_back({entry.name, entry.size, [=] { return open_entry(archive, k); }});
  }
  return entries;
}

void write_zip(const std::filesystem::path& file,
               const std::vector<std::pair<std::string, std::string>>& entries) {
  int code = 0;
  zip_t* const archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code);
  if (archive == nullptr) throw std::runtime_error(error_text(code));
  const bool added = std::ranges::all_of(entries, [&](const auto& entry) {
    const auto& [name, bytes] = entry;
    zip_source_t* const source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
    const zip_int64_t index = zip_file_add(archive, name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0;
  });
  if (added && zip_close(archive) == 0) return;
  const std::string cause = zip_strerror(archive);
  zip_discard(archive);
  throw std::runtime_error(cause);
}

}  // namespace scvhost
