#pragma once

#include "common/language/graph.h"

namespace flockd::language {

// A number, or a vector. A vector keeps a common factor apart, so that scaling it costs one
// instruction and not one for each axis.
struct Value {
  Node factor;                               // or the number itself
  std::optional<std::array<Node, 3>> parts;  // of a vector

  bool isVector() const { return parts.has_value(); }
};

// Arithmetic on values, which checks their types. Throws InputError.
class Algebra {
 public:
  // With no dimensions there are no vectors.
  Algebra(Graph& of_graph, int of_dimensions) : graph(of_graph), dimensions(of_dimensions) {}

  Value constant(double value) const { return {graph.constant(value)}; }
  Value vector(auto part_on_axis) const {
    std::array<Node, 3> parts{};
    for (int axis = 0; axis < dimensions; ++axis) parts[axis] = part_on_axis(axis);
    return {graph.constant(1), parts};
  }

  // These two refuse the other type, but 0 is both.
  Node numberOf(const Value& value) const;
  Value vectorOf(const Value& value) const;

  Node part(const Value& value, int axis) const;
  std::vector<Node> partsOf(const Value& value) const;  // one for a number
  Stages stagesOf(const Value& value) const;

  // Of numbers.
  Value apply(Op op, const Value& a) const { return {graph.apply(op, numberOf(a))}; }
  Value apply(Op op, const Value& a, const Value& b) const {
    return {graph.apply(op, numberOf(a), numberOf(b))};
  }

  Value add(const Value& a, const Value& b, Op op = Op::kAdd) const;
  Value subtract(const Value& a, const Value& b) const { return add(a, b, Op::kSubtract); }
  Value negate(const Value& a) const { return {graph.apply(Op::kNegate, a.factor), a.parts}; }
  Value multiply(const Value& a, const Value& b) const;
  Value divide(const Value& a, const Value& b) const;
  Value choose(const Value& condition, const Value& yes, const Value& no) const;

  Value dot(const Value& a, const Value& b) const;
  Value length(const Value& a) const { return {graph.lengthFrom(dot(a, a).factor)}; }
  Value unit(const Value& a) const;
  Value limit(const Value& a, const Value& most) const;

  // Whether its parts, without the factor, are surely finite.
  bool hasBoundedParts(const Value& value) const;

  Graph& graph;
  int dimensions;

  bool isZero(const Value& value) const {
    return !value.isVector() && graph.valueOf(value.factor) == 0;
  }

 private:
  void requireSameType(const Value& a, const Value& b, const char* doing) const;
};

}  // namespace flockd::language
