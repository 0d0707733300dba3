#pragma once

#include <asmjit/core/api-config.h>

ASMJIT_BEGIN_NAMESPACE
class BaseAssembler;
class CodeHolder;
class Label;
class Section;
ASMJIT_END_NAMESPACE
