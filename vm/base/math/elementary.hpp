#pragma once

// The elementary functions of java.lang.Math, with the special cases that it specifies.
//
// Each reduces its argument with a table, sums a short Taylor series, and carries about ten more bits than a double
// until one last rounding. So the error is little over half an ulp, and nearly every result is the correctly rounded
// one. They use only operations that IEEE 754 fixes to the bit, and no fused multiply-add, so every machine gives the
// same bits. A change to a result changes what recordings replay.
namespace vm::math {

double sin(double x);
double cos(double x);
double tan(double x);

double exp(double x);
double log(double x);
double log10(double x);
double pow(double x, double y);
double cbrt(double x);
double tanh(double x);

}  // namespace vm::math
