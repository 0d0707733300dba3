#pragma once

#include "classfile/jar/class_container.hpp"
