#include "host/dataset/generate.hpp"

#include "host/cli/commands.hpp"
#include "host/engine/read_options.hpp"

namespace scvhost {

ExitStatus generate_command(const GenerateArguments& arguments) {
  const Entry manifest = read_manifest(arguments.manifest.file, arguments.manifest.settings);
  const Entry dataset = manifest["dataset"];
  if (!dataset || dataset.block()["file"])
    dataset.fail(R"(expected a dataset plugin to generate from, such as {{"type": "darcy"}}.)");
  const Registry registry = load_plugins(manifest);
  use_threads(manifest);
  const Instance instance = instantiate(registry, Kind::dataset, dataset);
  generate_dataset(instance, samples_of(instance), seed_of(instance), arguments.out);
  return done;
}

}  // namespace scvhost
