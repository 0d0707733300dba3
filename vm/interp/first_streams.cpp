#include "interp/first_streams.hpp"

#include <algorithm>
#include <cstring>

#include "base/cache/startup_cache.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/translator/translator.hpp"

namespace vm {
namespace {

constexpr uint32_t template_bits = 12;

// A record is these counts, and then that many of each.
struct Counts {
  uint32_t words;
  uint32_t sites;
  uint32_t labels;
  uint32_t codelets;  // Which words are codelets. Each holds a variant's number above its TemplateId.
  uint32_t targets;   // Which are branch targets. Each holds a distance from the stream's start.
};

template <typename T>
void append(std::vector<uint8_t>& record, std::span<const T> values) {
  const std::span<const uint8_t> bytes = bytes_of(values);
  record.insert(record.end(), bytes.begin(), bytes.end());
}

template <typename T>
std::span<const T> take(const uint8_t*& next, size_t count) {
  return {reinterpret_cast<const T*>(std::exchange(next, next + count * sizeof(T))), count};
}

std::vector<uint8_t> record_of(const Stream& stream, const Relocations& relocations) {
  const auto size = [](const auto& values) { return static_cast<uint32_t>(values.size()); };
  const Counts counts{size(stream.words()), size(stream.sites), size(stream.labels), size(relocations.codelets),
                      size(relocations.targets)};
  std::vector<uint8_t> record;
  record.reserve(sizeof counts + (counts.words + counts.codelets + counts.targets) * sizeof(uint32_t) +
                 (counts.sites + counts.labels) * sizeof(Site));
  append(record, std::span(&counts, 1));
  append<uint32_t>(record, stream.words());
  append<Site>(record, stream.sites);
  append<Site>(record, stream.labels);
  auto* words = reinterpret_cast<uint32_t*>(record.data() + sizeof counts);
  for (const auto& [word, id, variant] : relocations.codelets) {
    words[word] = variant << template_bits | id.index();
    append(record, std::span(&word, 1));
  }
  for (const uint32_t word : relocations.targets) words[word] -= stream.address_of(0);
  append<uint32_t>(record, relocations.targets);
  return record;
}

std::unique_ptr<Stream> stream_of(const std::vector<uint8_t>& record, Method& method, TranslationMode mode) {
  const uint8_t* next = record.data();
  const Counts counts = take<Counts>(next, 1)[0];
  auto stream = std::make_unique<Stream>(method, counts.words);
  const std::span<uint32_t> words = stream->words();
  std::ranges::copy(take<uint32_t>(next, counts.words), words.begin());
  const auto sites = take<Site>(next, counts.sites);
  stream->sites.assign(sites.begin(), sites.end());
  const auto labels = take<Site>(next, counts.labels);
  stream->labels.assign(labels.begin(), labels.end());
  stream->is_charged = mode.is_charged;
  stream->is_in_scope = mode.is_in_scope;
  auto& codelets = Interpreter::get().codelets;
  for (const uint32_t word : take<uint32_t>(next, counts.codelets)) {
    words[word] = codelets.entry(TemplateId::at(words[word] % (1 << template_bits)), words[word] >> template_bits).start;
  }
  for (const uint32_t word : take<uint32_t>(next, counts.targets)) words[word] += stream->address_of(0);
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
                                 mode.counts_heat, mode.is_charged, StepClock::has_two_halves(),
                                 options().trace.reports})) {}

  const StartupCache::Shelf records;
};

// Gates and the trail put addresses in nearly every stream, and choose by more than the class file.
bool may_be_kept(const Method& method) {
  return method.holder()->file_digest() && !BytecodeTracer::has_gate() && !BytecodeTracer::notes_runs();
}

}  // namespace

std::unique_ptr<Stream> first_stream(Method& method, TranslationMode mode) {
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
