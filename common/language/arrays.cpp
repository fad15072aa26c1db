#include "common/language/arrays.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"

namespace flockd::language {
namespace {

using Values = std::span<const double>;

bool isIndex(double index, size_t count) {
  return index >= 1 && index <= static_cast<double>(count) && index == std::floor(index);
}

double pathLength(const Table& table, Values items) {
  double sum = 0;
  for (size_t i = 1; i < items.size(); ++i) sum += table.at(items[i - 1], items[i]);
  return sum;
}

double tourLength(const Table& table, Values items) {
  return pathLength(table, items) + table.at(items.back(), items.front());
}

double matchCost(const Table& table, Values items) {
  double sum = 0;
  for (size_t row = 0; row < table.rows; ++row)
    sum += table.at(static_cast<double>(row + 1), items[row]);
  return sum;
}

// A match may have fewer rows: the items in the places beyond them are left over.
void requireFit(const Table& table, const Order& order, bool is_square) {
  if (table.columns == order.size &&
      (is_square ? table.rows == order.size : table.rows <= order.size))
    return;
  throw InputError("bad_formula",
                   fmt::format("the table '{}' has {} rows and {} columns of numbers, but the "
                               "order '{}' has {} places",
                               table.name, table.rows, table.columns, order.name, order.size));
}

}  // namespace

ArrayScope::ArrayScope(const Arrays* arrays, Graph& graph, std::vector<Lookup>& lookups)
    : graph_(graph), lookups_(lookups) {
  if (arrays == nullptr) return;
  addFunctionsOfOrders();
  for (const auto& table : arrays->tables) add(table);
  for (const Order& order : arrays->orders) add(order);
}

void ArrayScope::addFunctionsOfOrders() {
  const auto summed = [this](double (*sum)(const Table&, Values)) {
    return [this, sum](const Algebra&, Function::Operands x) {
      const auto table = handleOf(x[0], true).table;
      const Order order = *handleOf(x[1], false).order;
      requireFit(*table, order, sum != matchCost);
      return lookUp([=](Values values, double, double) {
        return sum(*table, values.subspan(order.first, order.size));
      });
    };
  };
  const auto place = [this](const Algebra&, Function::Operands x) {
    const Order order = *handleOf(x[0], false).order;
    checkIndex(x[1], order.size, "item");
    const auto lookup = [order](Values values, double item, double) {
      const Values items = values.subspan(order.first, order.size);
      const auto found = std::ranges::find(items, item);
      return found == items.end() ? NAN : static_cast<double>(found - items.begin() + 1);
    };
    return lookUp(lookup, x.last(1));
  };
  functions_ = {{"tour", 2, 2, summed(tourLength)},
                {"path", 2, 2, summed(pathLength)},
                {"match", 2, 2, summed(matchCost)},
                {"place", 2, 2, place}};
}

void ArrayScope::add(const std::shared_ptr<const Table>& table) {
  const auto cell = [this, table](const Algebra& algebra, Function::Operands x) {
    const std::array<Value, 2> indices{x[0], x.size() > 1 ? x[1] : algebra.constant(1)};
    checkIndex(indices[0], table->rows, "row");
    checkIndex(indices[1], table->columns, "column");
    const auto lookup = [table](Values, double row, double column) {
      return isIndex(row, table->rows) && isIndex(column, table->columns) ? table->at(row, column)
                                                                          : NAN;
    };
    return lookUp(lookup, indices);
  };
  declare({table->name, graph_.input(kOfAgent), table, nullptr},
          {table->name, table->columns == 1 ? 1U : 2U, 2, cell});
}

void ArrayScope::add(const Order& order) {
  const auto item = [this, order](const Algebra&, Function::Operands x) {
    checkIndex(x[0], order.size, "place");
    const auto lookup = [order](Values values, double place, double) {
      return isIndex(place, order.size) ? values[order.first + static_cast<size_t>(place) - 1]
                                        : NAN;
    };
    return lookUp(lookup, x);
  };
  declare({order.name, graph_.input(kOfAgent), nullptr, &order}, {order.name, 1, 1, item});
}

void ArrayScope::declare(Handle handle, Function function) {
  for (const auto taken : {numberFunctions(), functions()}) {
    if (std::ranges::count(taken, handle.name, &Function::name) == 0) continue;
    throw InputError("usage", fmt::format("'{}' already names a function, a table or an order",
                                          excerpt(handle.name)));
  }
  handles_.push_back(std::move(handle));
  functions_.push_back(std::move(function));
}

std::optional<Value> ArrayScope::find(std::string_view name) const {
  const auto found = std::ranges::find(handles_, name, &Handle::name);
  return found == handles_.end() ? std::nullopt : std::optional(Value{found->node});
}

std::vector<std::string> ArrayScope::namesBeside(std::vector<std::string> others) const {
  for (const Handle& handle : handles_) others.emplace_back(handle.name);
  return others;
}

void ArrayScope::refuseAsNumbers(const Assembly& assembly) const {
  for (const Handle& handle : handles_) {
    if (!assembly.registerOf(handle.node)) continue;
    throw InputError("bad_formula",
                     fmt::format("'{0}' is not a number; for one of its numbers, write {0}({1})",
                                 handle.name, handle.table ? "row, column" : "place"));
  }
}

const ArrayScope::Handle& ArrayScope::handleOf(const Value& value, bool is_table) const {
  const auto found = std::ranges::find(handles_, value.factor, &Handle::node);
  if (found != handles_.end() && (found->table != nullptr) == is_table) return *found;
  throw InputError(
      "bad_formula",
      "write tour(TABLE, ORDER), path(TABLE, ORDER), match(TABLE, ORDER) or place(ORDER, ITEM)");
}

void ArrayScope::checkIndex(const Value& index, size_t count, std::string_view of) const {
  const std::optional<double> known = graph_.valueOf(index.factor);
  if (!known || isIndex(*known, count)) return;
  throw InputError("bad_formula",
                   fmt::format("there is no {} {}; they count from 1 to {}", of, *known, count));
}

Value ArrayScope::lookUp(Lookup lookup, Function::Operands operands) {
  const Node index = graph_.constant(static_cast<double>(lookups_.size()));
  lookups_.push_back(std::move(lookup));
  if (operands.empty()) return {graph_.apply(kLookUp, index)};
  return {graph_.apply(kLookUp, index, operands.front().factor, operands.back().factor)};
}

}  // namespace flockd::language
