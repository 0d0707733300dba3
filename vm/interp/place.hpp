#pragma once

#include "bytecode/place.hpp"
