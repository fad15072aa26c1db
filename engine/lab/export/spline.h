#pragma once

#include <array>
#include <vector>

#include "common/vec3.h"

namespace flockd {

// Pieces of polynomials of degree 7, whose positions, velocities and accelerations meet.
// Each knot has those three as parameters, and each piece two more that are 0 at its ends. So a
// piece depends on eight parameters in a row, and least squares give a banded system.
class Spline {
 public:
  static constexpr size_t kTerms = 8, kStride = 5;

  // The times ascend. All parameters start as 0.
  explicit Spline(std::vector<double> knots)
      : parameters(kStride * (knots.size() - 1) + 3), knots_(std::move(knots)) {}

  const std::vector<double>& knots() const { return knots_; }
  size_t pieces() const { return knots_.size() - 1; }
  size_t pieceAt(double time) const;

  // In ascending powers of the time since the piece began.
  using Polynomial = std::array<Vec3, kTerms>;
  Polynomial polynomialOf(size_t piece) const;

  // What each of a piece's parameters adds to a derivative at some time.
  std::array<double, kTerms> weightsAt(size_t piece, double time, int derivative) const;

  std::vector<Vec3> parameters;

 private:
  std::vector<double> knots_;
};

// The position, the velocity and the acceleration.
std::array<Vec3, 3> motionAt(const Spline::Polynomial& polynomial, double time);

// Collects weighted squares of linear terms in a spline's parameters, and finds their least sum.
class SplineEquations {
 public:
  explicit SplineEquations(const Spline& spline);

  // That the position at a time be this point.
  void addPoint(double time, Vec3 point, double weight);

  // That a derivative at a time have this component along a direction.
  void addAlong(double time, int derivative, Vec3 direction, double value, double weight);

  std::vector<Vec3> solve() &&;

 private:
  static constexpr size_t kBand = 3 * Spline::kTerms;

  const Spline* spline_;
  std::vector<std::array<double, kBand>> matrix_;  // each row from the diagonal to the right
  std::vector<double> right_;
};

}  // namespace flockd
