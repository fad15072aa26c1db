#pragma once

#include "engine/gpu/kernels/neighbours.h"
#include "engine/sim/actions/actions.h"
#include "engine/sim/state/world_state.h"

// What a thread knows while it steps its agent, and what formulas may ask of it. The classes of
// engine/sim/lanes with the same names say what each member means.
namespace flockd::FLOCKD_SYSTEM {

struct Action {
  uint32_t id;
  Vec3f value;
};

// What the threads of one population share.
struct StepJob {
  ModelView model;
  uint32_t population;
  GridView own;
  TableView back;
  const GridView* grids;              // as Resident::views
  std::span<const uint32_t> nearest;  // the population's lists
  const Pull* pulls;
  double attractor_radius;
  Vec3 fractions_per_speed;  // that an agent moves in a tick
  std::array<RandomKeys, 2> noise_keys;
  std::span<const Action> actions;  // in order of id
  Actions::Kind action_kind;
  Appender<Claim> claims;
  RuleTick tick;
  Fault* faults;  // of each FaultyFormula

  // A bit for each formula of a list that the population takes.
  uint32_t behaviours, noise, force, limits;
  bool has_second_kernel;
};

struct Thread {
  FLOCKD_FORMULA Thread(const StepJob& of_job, uint32_t of_row, int of_dimensions)
      : job(of_job),
        row(of_row),
        dimensions(of_dimensions),
        species_index(agents().species[row]),
        species(job.model.world.species[species_index]),
        velocity(agents().velocityOf(row)) {}

  FLOCKD_FORMULA const TableView& agents() const { return job.own.agents; }
  FLOCKD_FORMULA const PopulationParams& params() const {
    return job.model.populations[job.population];
  }
  FLOCKD_FORMULA Real param(Param which) const { return static_cast<Real>(species.*which); }
  FLOCKD_FORMULA Real energy() const {
    return agents().energy != nullptr ? agents().energy[row] : 1;
  }

  const StepJob& job;
  uint32_t row;
  int dimensions;
  uint32_t species_index;
  const SpeciesParams& species;
  Vec3f velocity, next;
  float clearance = INFINITY;
  Registers registers{};  // while a user's rule runs

  // What the last lookup has found.
  std::optional<Lookup> lookup;
  std::optional<Nearest> found;
};

class OneAgent {
 public:
  FLOCKD_FORMULA explicit OneAgent(Thread& thread) : thread_(thread) {}

  FLOCKD_FORMULA const StepView& world() const { return thread_.job.model.world; }
  FLOCKD_FORMULA const SpeciesParams& species() const { return thread_.species; }
  FLOCKD_FORMULA Place place() const { return thread_.agents().placeOf(thread_.row); }
  FLOCKD_FORMULA Vec3 point() const { return world().space.point(place()); }
  FLOCKD_FORMULA Vec3 velocity() const { return thread_.velocity.as<double>(); }
  FLOCKD_FORMULA Vec3 heading() const { return headingOf(thread_.velocity); }
  FLOCKD_FORMULA Vec3 wayTo(Vec3 target) const { return world().space.wayTo(point(), target); }
  FLOCKD_FORMULA Vec3 wayToSlot(Vec3 slot) const { return wayTo(slot); }
  FLOCKD_FORMULA double energy() const { return thread_.energy(); }
  FLOCKD_FORMULA uint32_t waypoint() const { return thread_.agents().waypoint[thread_.row]; }
  FLOCKD_FORMULA double clearance() const { return thread_.clearance; }
  FLOCKD_FORMULA std::optional<Hit> cast(Vec3 way) const {
    return thread_.job.model.solids->cast(point(), way);
  }

  FLOCKD_FORMULA Vec3 next() const { return thread_.next.as<double>(); }
  FLOCKD_FORMULA void setNext(Vec3 next) const {
    thread_.next = next.as<float>();
    if (thread_.dimensions == 2) thread_.next.z = 0;
  }

  FLOCKD_FORMULA void claim(Claim::Kind kind, Claim::Where target, double distance = 0) const {
    thread_.job.claims.append({kind, {thread_.job.population, thread_.row}, target, distance});
  }

 private:
  Thread& thread_;
};

FLOCKD_OUT_OF_LINE Vec3f ownDirection(uint32_t id, int dimensions, double size) {
  return (directionFromId(id, dimensions) * size).as<float>();
}

template <int D>
class Self {
 public:
  FLOCKD_FORMULA explicit Self(const Thread& thread) : thread_(thread) {}

  FLOCKD_FORMULA const StepView& world() const { return thread_.job.model.world; }
  FLOCKD_FORMULA const LawFacts& law() const { return *thread_.species.law; }
  FLOCKD_FORMULA const NetworkView& network() const { return thread_.species.network; }
  FLOCKD_FORMULA Real dt() const { return static_cast<Real>(world().dt); }
  FLOCKD_FORMULA Real param(Param which) const { return thread_.param(which); }
  FLOCKD_FORMULA Real tired(Param which) const { return tiredBy(thread_.energy(), param(which)); }
  FLOCKD_FORMULA Vector<D> uniform(Vec3 value) const { return vectorOf<D>(value.as<float>()); }
  FLOCKD_FORMULA Real unitLength() const { return thread_.job.model.scales.unit_length; }
  FLOCKD_FORMULA Vector<D> velocity() const { return vectorOf<D>(thread_.velocity); }
  FLOCKD_FORMULA Real velocity(int axis) const { return thread_.velocity[axis]; }
  FLOCKD_FORMULA Vector<D> next() const { return vectorOf<D>(thread_.next); }
  FLOCKD_FORMULA Real energy() const { return thread_.energy(); }
  FLOCKD_FORMULA Words id() const { return thread_.agents().id[thread_.row]; }
  FLOCKD_FORMULA Words position(int axis) const {
    return thread_.agents().position[axis][thread_.row];
  }

  FLOCKD_FORMULA const PopulationParams& population() const { return thread_.params(); }
  FLOCKD_FORMULA RuleTick tick() const { return thread_.job.tick; }
  FLOCKD_FORMULA Registers registers() const { return thread_.registers; }
  FLOCKD_FORMULA Real state(size_t column) const {
    return thread_.agents().state[column][thread_.row];
  }
  FLOCKD_FORMULA void setState(size_t column, Real next) const {
    thread_.job.back.state[column][thread_.row] = next;
  }
  FLOCKD_FORMULA void noteFault(uint32_t formula, Mask is_faulty) const {
    if (!is_faulty) return;
    Fault& fault = thread_.job.faults[formula];
    Atomic<uint64_t>(fault.count).fetch_add(1, kRelaxed);
    const uint64_t culprit = Fault::culprit(id(), thread_.species_index);
    const Atomic<uint64_t> first(fault.first);
    for (uint64_t seen = first.load(kRelaxed);
         culprit < seen && !first.compare_exchange_weak(seen, culprit, kRelaxed);) {
    }
  }

  FLOCKD_FORMULA Vector<D> fractionsFromLowWalls() const {
    FLOCKD_EACH_AXIS(asReal(position(axis)));
  }
  FLOCKD_FORMULA Vector<D> fractionsFromHighWalls() const {
    FLOCKD_EACH_AXIS(asReal(Space::kFarWall - position(axis)));
  }

  FLOCKD_FORMULA Real random(int stream) const {
    return draw(thread_.job.noise_keys[stream], id(), 1);
  }
  FLOCKD_FORMULA Real randomBell(int stream) const {
    return draw(thread_.job.noise_keys[stream], id(), RandomKeys::kBellDraws);
  }

  FLOCKD_FORMULA Vector<D> withOwnDirection(Mask mask, const Vector<D>& otherwise,
                                            Param size = nullptr) const {
    if (!mask) return otherwise;
    return vectorOf<D>(ownDirection(id(), D, size != nullptr ? thread_.species.*size : 1));
  }

  struct Found {
    Vector<D> offset, velocity;
    Real closeness;
  };
  FLOCKD_FORMULA Found nearest() const {
    if (!thread_.found) return {};
    return {uniform(thread_.found->offset), uniform(thread_.found->velocity),
            thread_.found->closeness(param(thread_.lookup->radius))};
  }

 private:
  const Thread& thread_;
};

template <int D>
struct Observer {
  FLOCKD_FORMULA Observer(const Thread& of_thread, const GridView& of_observed,
                          const Relations& of_relations)
      : thread(of_thread),
        observed(of_observed),
        relations(of_relations),
        narrow_view(thread.params().narrow_view) {
    FLOCKD_FOR_AXES(0) velocities[axis] = observed.velocity[axis];
    if (narrow_view)
      cone = {inFrame<D>(scales(), thread.velocity), param(&SpeciesNumbers::view_limit)};
  }

  FLOCKD_FORMULA const Scales& scales() const { return thread.job.model.scales; }
  FLOCKD_FORMULA Real param(Param which) const { return thread.param(which); }
  FLOCKD_FORMULA Real unitLength() const { return scales().unit_length; }
  FLOCKD_FORMULA Real squared(Param radius) const {
    return squaredInFrame(scales(), param(radius));
  }
  FLOCKD_FORMULA Words related(Relation relation) const {
    return (relations.*relation).of(thread.species_index);
  }
  FLOCKD_FORMULA bool hasNearest() const { return !thread.job.nearest.empty(); }
  FLOCKD_FORMULA Real cutoff2() const { return NearestLists::kListed; }
  FLOCKD_FORMULA bool heedsAll() const { return relations.heeds_all; }
  FLOCKD_FORMULA Words party() const { return thread.agents().party[thread.row]; }

  const Thread& thread;
  const GridView& observed;
  const Relations& relations;
  std::array<const float*, D> velocities;
  bool narrow_view;
  ViewCone<D> cone;

  FLOCKD_FORMULA int worldAxis(int axis) const { return scales().axes[axis]; }
  const RuleView& rule = thread.params().law_rule;
  RuleTraits traits = rule.traits;
  Registers registers = thread.registers;
};

template <int D>
struct Neighbour : Pair<D> {
  using Pair<D>::other;

  FLOCKD_FORMULA Vector<D> velocity() const { FLOCKD_EACH_AXIS(observer.velocities[axis][other]); }
  FLOCKD_FORMULA Words id() const { return observer.observed.agents.id[other]; }
  FLOCKD_FORMULA Real state(size_t column) const {
    return observer.observed.agents.state[column][other];
  }
  FLOCKD_FORMULA Words party() const { return observer.observed.agents.party[other]; }

  FLOCKD_FORMULA Real seenDistance2() const {
    return observer.narrow_view ? observer.cone.seen(this->offset, this->distance2)
                                : this->distance2;
  }
  FLOCKD_FORMULA Mask isAmong(Words species) const {
    const Membership* memberships = observer.thread.job.model.memberships;
    return (species & memberships[observer.observed.agents.species[other]].bit) != 0;
  }

  FLOCKD_FORMULA Real strength() const { return observer.thread.job.pulls[id()].strength; }
  FLOCKD_FORMULA Real inverseRadius() const {
    return observer.unitLength() / observer.thread.job.pulls[id()].radius;
  }

  const Observer<D>& observer;
};

template <int D>
using Flockmate = Neighbour<D>;

}  // namespace flockd::FLOCKD_SYSTEM
