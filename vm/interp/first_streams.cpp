#include "interp/first_streams.hpp"

#include <algorithm>

#include "base/cache/record_coding.hpp"
#include "base/cache/startup_cache.hpp"
#include "base/settings/techniques.hpp"
#include "interp/access_watch.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/frame_observer.hpp"
#include "interp/translation.hpp"
#include "interp/translator/draft.hpp"
#include "interp/translator/translator.hpp"
#include "interp/tripwires.hpp"

namespace vm {
namespace {

// In a record, a codelet's word holds the number of its variant above that of its Template, and a branch target holds
// its distance from the stream's start.
constexpr uint32_t template_bits = 12;
constexpr uint32_t charged_bit = 1U << 31;

std::vector<uint8_t> record_of(const Stream& stream, const Relocations& relocations) {
  std::vector<uint32_t> words(stream.words().begin(), stream.words().end());
  std::vector<uint32_t> codelet_words;
  codelet_words.reserve(relocations.codelets.size());
  for (const auto& [word, id, variant, is_charged] : relocations.codelets) {
    words[word] = (is_charged ? charged_bit : 0) | variant << template_bits | id.index();
    codelet_words.push_back(word);
  }
  for (const uint32_t word : relocations.targets) words[word] -= stream.address_of(0);
  constexpr size_t list_count = 5;
  RecordWriter out((list_count + words.size() + codelet_words.size() + relocations.targets.size()) * sizeof(uint32_t) +
                   (stream.sites.size() + stream.labels.size()) * sizeof(Site));
  out.list<uint32_t>(words);
  out.list<uint32_t>(codelet_words);
  out.list<uint32_t>(relocations.targets);
  out.list<Site>(stream.sites);
  out.list<Site>(stream.labels);
  return out.finish();
}

std::unique_ptr<Stream> stream_of(std::span<const uint8_t> record, Method& method, TranslationMode mode) {
  RecordReader in(record);
  const std::span<const uint32_t> stored = in.list<uint32_t>();
  auto stream = std::make_unique<Stream>(method, stored.size());
  const std::span<uint32_t> words = stream->words();
  std::ranges::copy(stored, words.begin());
  auto& codelets = Interpreter::get().codelets;
  for (const uint32_t word : in.list<uint32_t>()) {
    const CodeletTable::Entry& entry = codelets.entry(TemplateId::at(words[word] % (1 << template_bits)),
                                                      (words[word] & ~charged_bit) >> template_bits);
    words[word] = (words[word] & charged_bit) != 0 ? entry.charged_start : entry.start;
  }
  for (const uint32_t word : in.list<uint32_t>()) words[word] += stream->address_of(0);
  for (std::vector<Site>* table : {&stream->sites, &stream->labels}) {
    const std::span<const Site> sites = in.list<Site>();
    table->assign(sites.begin(), sites.end());
  }
  stream->is_charged = mode.is_charged;
  stream->is_in_scope = mode.is_in_scope;
  return stream;
}

// An unresolved instruction's words are zero where an address will go.
bool names_no_address(const Program& program) {
  const auto are_free = [](const Operations& operations) {
    return std::ranges::all_of(operations, [](const Operation& operation) {
      return operation.resolver || !operation.words.may_hold_address();
    });
  };
  return are_free(program.prologue) &&
         std::ranges::all_of(program.blocks, [&](const auto& entry) { return are_free(entry.second.operations); });
}

// The first streams of one class's methods, as this run's options make them.
struct StreamShelf : Attachment {
  StreamShelf(Digest class_file, TranslationMode mode)
      : records(class_file.with({options().disabled_techniques, static_cast<uint64_t>(mode.threshold),
                                 static_cast<uint64_t>(mode.heat_threshold), mode.is_charged,
                                 StepClock::has_two_halves(), options().trace.reports, AccessWatch::exists(),
                                 Interpreter::get().codelets.entry(Quick::charge, 0).charged_start != 0})) {}

  const StartupCache::Shelf records;
};

// Gates and the trail put addresses in nearly every stream, and choose by more than the class file. A record does not
// list a stream's charges, which tripwires and chosen bytecodes need, or its pending values.
bool may_be_kept(Method& method) {
  return method.holder()->file_digest() && method.version().number() == 0 && !FrameObserver::exists() &&
         !BytecodeTracer::has_gate() && !BytecodeTracer::notes_runs() && !Tripwires::exists() &&
         !Translation::of(method).has_chosen_bytecodes();
}

// With the compiler on, only heat ends a first stream, and a profiling one follows whatever it was. A stream that the
// cache will keep is worth folding, since later runs get it for nothing.
bool may_be_drafted(const Method& method, TranslationMode mode) {
  return !method.holder()->file_digest() && mode.threshold == 0 && !mode.is_charged && !mode.is_in_scope &&
         !FrameObserver::exists() && uses(Technique::retranslation);
}

}  // namespace

std::unique_ptr<Stream> first_stream(Method& method, TranslationMode mode) {
  if (may_be_drafted(method, mode)) {
    if (std::unique_ptr<Stream> stream = draft(method, mode.heat_threshold)) return stream;
  }
  if (!may_be_kept(method)) return encode(translate(method, mode));
  const Klass& holder = *method.holder();
  const StartupCache::Shelf& shelf = holder.first_streams.get<StreamShelf>(holder.file_digest(), mode).records;
  const uint64_t scope = !mode.is_in_scope ? 0 : BytecodeTracer::needs_test_of_steps() ? 2 : 1;
  const uint64_t number = scope << 32 | method.index();
  if (const std::vector<uint8_t> record = shelf.find(number); !record.empty()) return stream_of(record, method, mode);

  const Program program = translate(method, mode);
  Relocations relocations;
  std::unique_ptr<Stream> stream = encode(program, &relocations);
  if (names_no_address(program)) shelf.keep(number, record_of(*stream, relocations));
  return stream;
}

}  // namespace vm
