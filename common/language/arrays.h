#pragma once

#include <memory>
#include <string>

#include "common/language/assembly.h"
#include "common/language/functions.h"

// Tables and orders in formulas. Rows, columns, places and items count from 1.
//   km(row, column)     a cell                  tour(km, route)  the sum along a round trip
//   route(place)        the item at a place     path(km, route)  the same, with no way back
//   place(route, item)  the place of an item    match(km, route) the sum of km(i, route(i))
namespace flockd::language {

struct Table {
  std::string name;
  size_t rows = 0, columns = 0;
  std::vector<double> cells;                         // row by row
  std::vector<std::string> row_names, column_names;  // if it has them

  double at(double row, double column) const {
    return cells[(static_cast<size_t>(row) - 1) * columns + static_cast<size_t>(column) - 1];
  }
};

// Some of the values that a formula is given, which hold each number from 1 to `size` once.
struct Order {
  std::string name;
  size_t first = 0, size = 0;
};

struct Arrays {
  std::vector<std::shared_ptr<const Table>> tables;
  std::vector<Order> orders;
};

using Lookup = std::function<double(std::span<const double> values, double b, double c)>;

// Calls the lookup with the index a. Only formulas in doubles have it, so it is none of the
// instructions that rules must know.
constexpr auto kLookUp = static_cast<Op>(kOps);

// The names and functions that arrays add to one formula. It notes the lookups that they need.
class ArrayScope {
 public:
  // Throws InputError if an array has the name of a function.
  ArrayScope(const Arrays* arrays, Graph& graph, std::vector<Lookup>& lookups);
  ArrayScope(const ArrayScope&) = delete;

  std::optional<Value> find(std::string_view name) const;
  std::vector<std::string> namesBeside(std::vector<std::string> others) const;
  std::span<const Function> functions() const { return functions_; }

  // Throws InputError if the code computes with an array as if it were a number.
  void refuseAsNumbers(const Assembly& assembly) const;

 private:
  // An array's name stands for an input node that only the functions here understand.
  struct Handle {
    std::string_view name;
    Node node;
    std::shared_ptr<const Table> table;
    const Order* order;
  };

  void addFunctionsOfOrders();
  void add(const std::shared_ptr<const Table>& table);
  void add(const Order& order);
  void declare(Handle handle, Function function);
  const Handle& handleOf(const Value& value, bool is_table) const;
  void checkIndex(const Value& index, size_t count, std::string_view of) const;
  Value lookUp(Lookup lookup, Function::Operands operands = {});

  Graph& graph_;
  std::vector<Lookup>& lookups_;
  std::vector<Handle> handles_;
  std::vector<Function> functions_;
};

}  // namespace flockd::language
