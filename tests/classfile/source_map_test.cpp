#include "classfile/source_map.hpp"

#include <catch2/catch.hpp>

#include "classfile/class_builder.hpp"

namespace vm::test {
namespace {

std::string mapped_line(const std::string& smap, int line) {
  const SourceLine found = SourceMap({"Own.kt", "a/Own.kt"}, smap).translate(line);
  return found.file + ' ' + found.path + ':' + std::to_string(found.line);
}

TEST_CASE("Kotlin's source map leads to the file of an inline function, by its default stratum") {
  const std::string smap =
      "SMAP\nOwn.kt\nKotlin\n"
      "*S Kotlin\n*F\n+ 1 Own.kt\na/OwnKt\n+ 2 Inline.kt\nb/c/InlineKt\n*L\n1#1,9:1\n20#2,3:10\n"
      "*S KotlinDebug\n*F\n+ 1 Own.kt\na/OwnKt\n*L\n4#1:10,3\n*E\n";
  CHECK(mapped_line(smap, 9) == "Own.kt a/Own.kt:9");
  CHECK(mapped_line(smap, 10) == "Inline.kt b/c/Inline.kt:20");
  CHECK(mapped_line(smap, 12) == "Inline.kt b/c/Inline.kt:22");
  CHECK(mapped_line(smap, 13) == "Own.kt a/Own.kt:13");
  CHECK(mapped_line(smap, -1) == "Own.kt a/Own.kt:-1");
}

TEST_CASE("a line of JSP may become several, and a row without a file keeps the one before") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  std::string smap;
  for (const char* line : {"SMAP", "index_jsp.java", "JSP", "*S JSP", "*F", "0 index.jsp", "+ 1 top.jspf",
                           "WEB-INF/top.jspf", "*L", "1,2:100,3", "5#1:106", "6:107,2", "*E"}) {
    smap += line + end;
  }
  CHECK(mapped_line(smap, 102) == "index.jsp index.jsp:1");
  CHECK(mapped_line(smap, 103) == "index.jsp index.jsp:2");
  CHECK(mapped_line(smap, 106) == "top.jspf WEB-INF/top.jspf:5");
  CHECK(mapped_line(smap, 108) == "top.jspf WEB-INF/top.jspf:6");
}

TEST_CASE("what makes no sense in a source map is passed over") {
  const std::string head = "SMAP\nOwn.kt\nS\n*S S\n*F\n1 B.kt\n*L\n";
  const std::string smap = GENERATE_COPY(as<std::string>(), "", "SMAP", "not\na\nmap\n", head + "1#2:7",
                                         head + "1#1:7,0", head + "1#1", head + "-1#1:7", head + "99999999999#1:7",
                                         head + "2147483647#1,9:1", "SMAP\nOwn.kt\nS\n*S S\n*F\n+ 1 B.kt");
  CHECK(mapped_line(smap, 7) == "Own.kt a/Own.kt:7");
}

TEST_CASE("a class without a source map is in the file that it names, in its package's folder") {
  ClassBuilder builder;
  builder.name = "a/b/Sample";
  builder.methods.push_back({.code = "line 7; iconst_0; pop; line 9; return"});
  CHECK(SourceMap(*builder.parse()).translate(7) == SourceLine{"", "", 7});
  builder.attributes.push_back({"SourceFile", Blob().u2(builder.text("Other.java"))});
  const std::unique_ptr<ClassFile> file = builder.parse();
  CHECK(SourceMap(*file).translate(7) == SourceLine{"Other.java", "a/b/Other.java", 7});
  CHECK(line_starts(file->pool, file->methods[0].code) == std::vector<uint32_t>{0, 2});
}

}  // namespace
}  // namespace vm::test
