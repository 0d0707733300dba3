#include <algorithm>
#include <cstdio>

#include "arch/icache.hpp"
#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/settings/settings.hpp"
#include "base/text/printable.hpp"
#include "codegen/code_blob.hpp"
#include "codegen/code_cache.hpp"
#include "codegen/disassembly.hpp"
#include "codegen/stub_code_mark.hpp"
#include "commands.hpp"
#include "interp/codelet_table.hpp"

namespace vm {
namespace {

constexpr const char* codelets_usage = R"(Usage: vm codelets [--traced] [NAME...]

Without a name, lists the TemplateTable. With the name of a bytecode or of another template,
disassembles its codelets. A bytecode that names a class, a field or a method has only a
resolver; the templates that replace it are named in the list, after the bytecodes.
`wide` is a prefix with no codelet, so its name lists the table that it selects.

Options:
  --traced    generate the entries that count steps too, as a traced run does

Examples:
  vm codelets
  vm codelets iadd
  vm codelets wide
  vm codelets 'wide iinc' get_field
)";

struct Codelet {
  size_t size() const { return stub->code.size() + (slow_paths != nullptr ? slow_paths->code.size() : 0); }

  const StubCode* stub;
  const StubCode* slow_paths;  // Null if it has none.
  bool is_plain;
};

// The parts of the interpreter that need no running VM.
struct Generated {
  explicit Generated(bool with_tracing) : codelets(templates, {.folded = true, .traced = with_tracing}, counts) {}

  Settings defaults{Options()};
  CodeCache code_cache{std::make_unique<ICache>(), 0};
  TemplateTable templates;
  DispatchCounts counts{DispatchCounts::Detail::off};
  CodeletTable codelets;
};

const StubCode* stub_at(LowAddress address) {
  return address == 0 ? nullptr : CodeCache::get().find_stub(from_low<uint8_t>(address));
}

std::vector<Codelet> codelets_of(const Generated& generated, TemplateId id) {
  const Template& row = generated.templates[id];
  std::vector<Codelet> codelets;
  for (uint32_t number = 0; row.generator != nullptr && number < row.forms.variant_count(); number++) {
    const CodeletTable::Entry& entry = generated.codelets.entry(id, number);
    if (entry.start == 0) continue;
    codelets.push_back({stub_at(entry.start), stub_at(entry.slow_paths), row.is_plain(row.forms.variant(number))});
  }
  return codelets;
}

std::vector<TemplateId> defined_templates(const Generated& generated) {
  std::vector<TemplateId> ids;
  for (uint32_t index = 0; index < generated.templates.size(); index++) {
    if (!generated.templates[TemplateId::at(index)].name.empty()) ids.push_back(TemplateId::at(index));
  }
  return ids;
}

std::string flags_text(const Template& row) {
  constexpr std::pair<Template::Flag, const char*> names[] = {{Template::can_throw, "can_throw"},
                                                              {Template::writes, "writes"},
                                                              {Template::calls, "calls"},
                                                              {Template::transfers, "transfers"},
                                                              {Template::untyped, "untyped"}};
  std::string text;
  for (const auto& [flag, name] : names) {
    if (row.has(flag)) text += format("{}{}", text.empty() ? "" : ",", name);
  }
  return text.empty() ? "-" : text;
}

std::string table_text(const Generated& generated, const std::vector<TemplateId>& ids) {
  const auto line = [](const auto&... cells) { return format("{:34}{:28}{:8}{:8}{:>9}{:>8}\n", cells...); };
  std::string text = line("template", "flags", "tos_in", "tos_out", "variants", "bytes");
  size_t all_variants = 0;
  size_t all_bytes = 0;
  for (const TemplateId id : ids) {
    const Template& row = generated.templates[id];
    const std::vector<Codelet> codelets = codelets_of(generated, id);
    size_t bytes = 0;
    for (const Codelet& codelet : codelets) bytes += codelet.size();
    text += line(row.name, flags_text(row), name_of(row.tos_in), name_of(row.tos_out), codelets.size(), bytes);
    all_variants += codelets.size();
    all_bytes += bytes;
  }
  return text + line(format("{} templates", ids.size()), "", "", "", all_variants, all_bytes);
}

std::string wide_table_text(const Generated& generated) {
  std::vector<TemplateId> ids = defined_templates(generated);
  std::erase_if(ids, [](TemplateId id) { return !id.is_wide(); });
  return table_text(generated, ids);
}

std::string disassembly(const Codelet& codelet) {
  const CodeBlob& blob = *CodeCache::get().find_blob(codelet.stub->code.data());
  std::string text = format("{}  ({}, {} bytes)\n{}", codelet.stub->name(), codelet.is_plain ? "plain" : "folded",
                            codelet.size(), disassemble_code(blob, codelet.stub->code));
  if (codelet.slow_paths != nullptr)
    text += format("{:14};; slow path\n{}", "", disassemble_code(blob, codelet.slow_paths->code));
  return text + '\n';
}

// "get_field" is "get_field_int" and its like too.
std::string disassembly_of(const Generated& generated, const std::string& name) {
  std::vector<TemplateId> ids = defined_templates(generated);
  const auto own_name = [&](TemplateId id) -> const std::string& { return generated.templates[id].name; };
  const bool is_exact = std::any_of(ids.begin(), ids.end(), [&](TemplateId id) { return own_name(id) == name; });
  std::erase_if(ids,
                [&](TemplateId id) { return is_exact ? own_name(id) != name : !own_name(id).starts_with(name + '_'); });
  std::string text;
  for (const TemplateId id : ids) {
    for (const Codelet& codelet : codelets_of(generated, id)) text += disassembly(codelet);
  }
  if (!ids.empty()) return text;
  throw OptionError(
      format("there is no bytecode or template called {}.\n    `vm codelets` lists them.", printable(name)));
}

}  // namespace

int codelets_command(Words words) {
  std::vector<std::string> names;
  bool with_tracing = false;
  for (const std::string& word : words) {
    if (word == "--help" || word == "-h") return print_result(codelets_usage);
    if (word == "--traced" && is_product) {
      throw OptionError("--traced: this is a product build, which has no tracer.\n    Use the default build.");
    }
    if (word == "--traced") {
      with_tracing = true;
    } else if (word.starts_with('-')) {
      throw OptionError(format("unknown option {}.\n    `vm codelets --help` lists the options.", printable(word)));
    } else {
      names.push_back(word);
    }
  }
  const Generated generated(with_tracing);
  std::string text = names.empty() ? table_text(generated, defined_templates(generated)) : "";
  for (const std::string& name : names)
    text += name == "wide" ? wide_table_text(generated) : disassembly_of(generated, name);
  return print_result(text);
}

}  // namespace vm
