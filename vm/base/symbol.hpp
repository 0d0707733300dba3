#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vm {

// An interned name or descriptor in modified UTF-8. Equal texts have equal addresses.
// A Symbol only borrows its text: one that is kept beyond its class file or its CountedSymbol must become one itself.
class Symbol {
 public:
  struct Entry {
    uint32_t hash;
    uint32_t length;
    mutable uint32_t holders;  // The text and a zero follow.
  };

  constexpr Symbol() = default;
  static Symbol of(std::string_view text);                                      // Lasts as long as the process.
  static std::vector<Symbol> of_each(std::span<const std::string_view> texts);  // The same, but faster.
  static size_t count();

  const char* c_str() const { return reinterpret_cast<const char*>(entry_ + 1); }
  std::string_view view() const { return {c_str(), entry_->length}; }
  uint32_t hash() const { return entry_->hash; }
  explicit operator bool() const { return entry_ != nullptr; }
  bool operator==(const Symbol&) const = default;
  bool operator==(std::string_view text) const { return view() == text; }

 private:
  friend class CountedSymbol;

  const Entry* entry_ = nullptr;
};

// Keeps its text interned, so that a name which a program chose goes when the last class that uses it does.
class CountedSymbol : public Symbol {
 public:
  CountedSymbol() = default;
  explicit CountedSymbol(std::string_view text);
  CountedSymbol(Symbol symbol);  // NOLINT(google-explicit-constructor)
  CountedSymbol(const CountedSymbol& other) : CountedSymbol(Symbol(other)) {}
  CountedSymbol(CountedSymbol&& other) noexcept { std::swap(entry_, other.entry_); }
  CountedSymbol& operator=(CountedSymbol other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~CountedSymbol() {
    if (entry_ != nullptr) release();
  }

  // These two are for one that starts null, and that threads race to give the same text.
  Symbol if_set() const {
    Symbol symbol;
    symbol.entry_ = __atomic_load_n(&entry_, __ATOMIC_ACQUIRE);
    return symbol;
  }
  Symbol set_once(CountedSymbol made);

 private:
  void release();
};

template <size_t size>
struct SymbolLiteral {
  constexpr SymbolLiteral(const char (&literal)[size]) {  // NOLINT(google-explicit-constructor)
    for (size_t i = 0; i < size; i++) text[i] = literal[i];
  }
  char text[size]{};
};

// "<init>"_symbol is interned once.
template <SymbolLiteral literal>
Symbol operator""_symbol() {
  static const Symbol symbol = Symbol::of(literal.text);
  return symbol;
}

}  // namespace vm

template <>
struct std::hash<vm::Symbol> {
  size_t operator()(vm::Symbol symbol) const noexcept { return symbol.hash(); }
};
