#pragma once

#include "classfile/jar/manifest.hpp"
