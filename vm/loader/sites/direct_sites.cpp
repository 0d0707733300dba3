#include "loader/sites/direct_sites.hpp"

#include <algorithm>

#include "base/settings/techniques.hpp"
#include "loader/constants.hpp"
#include "loader/defining.hpp"
#include "loader/loading.hpp"
#include "loader/resolution.hpp"
#include "loader/sites/site_linkers.hpp"
#include "object/known_releases.hpp"
#include "runtime/exceptions.hpp"

namespace vm {
namespace {

struct KnownBootstrap {
  std::string_view holder;
  std::string_view name;
  std::optional<SiteTarget> (*link)(const DynamicSite&);
};

constexpr KnownBootstrap known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", link_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", link_serializable_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", link_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap", link_record_method},
};

// The library's own classes are the ones to count, to dump, and to tune by its properties.
bool wants_library() {
  return !uses(Technique::direct_sites) || options().schedule.has_clock || !options().class_dump.empty() ||
         has_security_manager() || has_property({"java.lang.invoke.", "jdk.invoke.", "jdk.internal.lambda."});
}

// It resolves all that the library's way would, in the same order, since a class loader can tell.
std::optional<SiteTarget> link_if_known(ClassVersion& from, uint16_t index) {
  const ConstantPool& pool = from.pool();
  const BootstrapMethod& bootstrap = from.file().bootstrap_methods[pool.bootstrap_index(index)];
  const MethodHandleRef handle = pool.method_handle(bootstrap.method_handle_index);
  const Symbol holder = pool.class_name(pool.class_index(handle.member_index));
  const Symbol name = pool.name_and_type(handle.member_index).name;
  const auto* known = std::ranges::find_if(
      known_bootstraps, [&](const KnownBootstrap& row) { return holder == row.holder && name == row.name; });
  if (known == std::end(known_bootstraps) || ReferenceKind{handle.kind} != ReferenceKind::invoke_static) return {};
  resolve_classes_of(from.klass(), resolve_method_of_handle(from, handle)->descriptor());
  const NameAndType site = pool.name_and_type(index);
  resolve_classes_of(from.klass(), site.descriptor);
  return known->link({from.klass(), from, site.name, site.descriptor, bootstrap.arguments});
}

}  // namespace

std::optional<SiteTarget> link_site_directly(ClassVersion& from, uint16_t pool_index) {
  // No other class can name a hidden one.
  if (from.klass()->is_hidden() || wants_library()) return {};
  try {
    return link_if_known(from, pool_index);
  } catch (const JavaException&) {
    const Handle error = take_pending_exception();
    if (!error.klass()->is_subtype_of(known::LinkageError)) throw_exception(error);
    return {};
  }
}

Method* define_adapter(Klass* host, std::string_view name, const ClassWriter& writer) {
  Klass* lookup = host != nullptr ? host : known::String.get();
  ClassSource source{.bytes = writer.finish(),
                     .name = name,
                     .origin = lookup->name().view(),
                     .protection_domain = lookup->mirror().get_ref(*known::class_protection_domain),
                     .is_from_jdk = true,
                     .is_written_by_vm = true};
  const HiddenClassOptions hidden{.is_nestmate = host != nullptr, .is_strong = host != nullptr};
  Klass* klass = Klass::of_mirror(define_hidden_class(lookup, std::move(source), hidden));
  initialize_class(klass);
  return klass->find_method(Symbol::of(adapter_name), {});
}

}  // namespace vm
