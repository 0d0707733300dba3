#include "loader/transformation.hpp"

#include "loader/loader_tables.hpp"
#include "loader/modules.hpp"
#include "runtime/java_calls.hpp"

namespace vm {
namespace {

constinit KnownClass module_internals{"jdk/internal/module/Modules"};
constinit KnownMethod transformed_by_agent{module_internals, "transformedByAgent", "(Ljava/lang/Module;)V"};

// Code that an agent adds calls the agent's classes, which are on the class path or the boot class path. The library is
// told last, since its own code may have been changed so.
void let_module_read_agents(const TransformedClass& subject) {
  const ModuleRecord& module = module_of_package(subject.loader, CountedSymbol(package_of(subject.name)));
  if (!module.is_named()) return;
  for (LoaderData* loader : {&LoaderData::boot(), &system_loader()})
    add_module_reads(module.object(), LoaderTables::of(*loader).modules.unnamed.object());
  if (!module.reads_agents.exchange(true)) call_java(transformed_by_agent, {module.object()});
}

std::optional<std::vector<uint8_t>> ask_agents(ClassTransformer::Agents agents, const TransformedClass& subject,
                                               Bytes file) {
  if (!ClassTransformer::exists()) return {};
  std::optional<std::vector<uint8_t>> changed = ClassTransformer::get().transform(agents, subject, file);
  if (changed) let_module_read_agents(subject);
  return changed;
}

}  // namespace

Transformation transform_class_file(const TransformedClass& subject, Bytes file) {
  std::optional<std::vector<uint8_t>> first = ask_agents(ClassTransformer::Agents::once, subject, file);
  Transformation result = retransform_class_file(subject, first ? Bytes(*first) : file);
  if (!result.changed) result.changed = std::move(first);
  return result;
}

Transformation retransform_class_file(const TransformedClass& subject, Bytes file) {
  Transformation result{ask_agents(ClassTransformer::Agents::retransforming, subject, file), {}};
  if (result.changed) result.untransformed.emplace(file.begin(), file.end());
  return result;
}

}  // namespace vm
