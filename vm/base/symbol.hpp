#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace vm {

// An interned name or descriptor in modified UTF-8. Equal texts have equal addresses, and last as long as the process.
class Symbol {
 public:
  struct Entry {
    uint32_t hash;
    uint32_t length;  // The text and a zero follow.
  };

  constexpr Symbol() = default;
  static Symbol of(std::string_view text);

  const char* c_str() const { return reinterpret_cast<const char*>(entry_ + 1); }
  std::string_view view() const { return {c_str(), entry_->length}; }
  uint32_t hash() const { return entry_->hash; }
  explicit operator bool() const { return entry_ != nullptr; }
  bool operator==(const Symbol&) const = default;
  bool operator==(std::string_view text) const { return view() == text; }

 private:
  explicit Symbol(const Entry* entry) : entry_(entry) {}

  const Entry* entry_ = nullptr;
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
