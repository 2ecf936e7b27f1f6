#include <iostream>

#include "host/cli/commands.hpp"
#include "host/cli/subject.hpp"

namespace scvhost {

ExitStatus check_command(const ManifestArguments& arguments) {
  const auto subject = read_subject(read_manifest(arguments.file, arguments.settings));
  std::cout << subject->understood() << subject->checked();
  return done;
}

}  // namespace scvhost
