// A law that the user types: sums over the neighbours, and from those an acceleration or a
// velocity, and the agent's next state. docs/rules.md has the language.
#include "engine/sim/formulas/rule_sums.h"

template <int D>
struct FormulaLaw {
  static constexpr LawFacts kFacts{
      .name = "formula",
      .keys =
          "fov min_speed max_force steering_force formula.sums formula.means formula.nearest "
          "formula.let formula.acceleration formula.velocity formula.state",
      .accelerates = true,
      .aligns_as_far_as_it_sees = true};

  static FLOCKD_FORMULA const RuleView& ruleOf(const PopulationParams& own) { return own.law_rule; }

  // The plain sums. All others are in the rule's registers.
  struct Sums {
    Vector<D> centre, heading;
    Real count;
    size_t collected = 0;
    FLOCKD_FORMULA void list(auto& each) { each(centre, heading, count); }
  };

  // With several lanes, it would cost more to leave a candidate out than to collect it.
  static FLOCKD_FORMULA void add(Sums& sums, const Flockmate<D>& other, const Zones& in) {
    if (kLanes == 1 && none(in.alignment)) return;
    sums.centre = addIf(in.alignment, sums.centre, other.offset);
    sums.heading = addIf(in.alignment, sums.heading, other.velocity());
    sums.count = addIf(in.alignment, sums.count, all(1));
    if (!other.observer.traits.collects_neighbours) return;
    collect(other, in.alignment, sums.collected++);
    if (sums.collected == kNeighboursAtOnce) finish(sums, other.observer);
  }

  static FLOCKD_FORMULA void finish(Sums& sums, const Observer<D>& self) {
    if (sums.collected > 0) addCollected(self.rule, self.registers, sums.collected);
    sums.collected = 0;
  }

  static FLOCKD_FORMULA void handOver(const Sums& sums, const Self<D>& self) {
    const Registers registers = self.registers();
    registers.setOwn(kNeighbourRegisters + kWeightRegister, sums.count);
    FLOCKD_FOR_AXES(0) {
      registers.setOwn(kNeighbourRegisters + kOffsetRegisters + axis,
                       sums.centre[axis] * self.unitLength());
      registers.setOwn(kNeighbourRegisters + kVelocityRegisters + axis, sums.heading[axis]);
    }
  }

  static FLOCKD_FORMULA Vector<D> decide(const Self<D>& self) {
    const RuleView& rule = ruleOf(self.population());
    for (uint32_t column = 0; column < rule.states.size(); ++column) {
      self.setState(column,
                    soundValue(self, kUpdateFormulas + column,
                               self.registers().own(rule.states[column]), self.state(column)));
    }
    return movedBy(rule, kLawFormula, self, self.velocity());
  }
};
