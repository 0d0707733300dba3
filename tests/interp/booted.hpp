#pragma once

#include "sample_method.hpp"
