#pragma once

// The C library's sin, exp and the like differ in their last bits between machines. These use only
// + - * / and sqrt, so they give the same bits everywhere. They are good to about 1e-13.
namespace flockd::exact {

double sin(double radians);
double cos(double radians);
double atan2(double y, double x);
double exp(double x);
double log(double x);

}  // namespace flockd::exact
