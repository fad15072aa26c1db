// flockd._native. protocol/python/flockd/_native.pyi declares what it has.
// Arrays come as plain buffers, so that it works with any version of numpy.
#include <fmt/core.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>

#include "common/error.h"
#include "engine/python/engine_call.h"
#include "engine/python/json_objects.h"
#include "engine/python/local_run.h"
#include "engine/python/world_batch.h"
#include "engine/scenario/scenario.h"
#include "engine/server/commands.h"
#include "engine/sim/execution/thread_pool.h"

namespace flockd {
namespace {

namespace py = pybind11;

// Lets Python's threads use an object in turn, on threads of its own, until one of them closes it.
template <class T>
class Guarded {
 public:
  static std::unique_ptr<Guarded> of(int threads, auto make) {
    auto guarded = std::make_unique<Guarded>(threads);
    callEngine(true, [&] { guarded->pool_.run([&] { guarded->object_ = make(); }); });
    return guarded;
  }

  explicit Guarded(int threads) : pool_(threads) {}

  void use(auto work, bool gives_way = true) {
    const auto on_pool = [&] { work(*object_); };
    const auto in_turn = [&] {
      const std::scoped_lock lock(mutex_);
      if (!object_) throw InputError("closed", "this world has been closed");
      pool_.run(std::cref(on_pool));
    };
    callEngine(gives_way, std::cref(in_turn));
  }

  void close() {
    callEngine(false, [&] {
      const std::scoped_lock lock(mutex_);
      object_ = nullptr;
    });
  }

 private:
  ThreadPool pool_;
  std::mutex mutex_;
  std::unique_ptr<T> object_;
};

using NativeRun = Guarded<LocalRun>;

// Its sizes never change, so buffers can be checked without waiting for it.
struct NativeBatch {
  std::unique_ptr<Guarded<WorldBatch>> batch;
  WorldBatch::Sizes sizes = {};
};

// Keeps buffers from being resized or freed while the engine uses them.
class Buffers {
 public:
  Buffers() = default;
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;
  ~Buffers() {
    for (Py_buffer& view : std::span(views_).first(count_)) PyBuffer_Release(&view);
  }

  template <class T>
  std::span<T> hold(py::handle object, size_t size) {
    Py_buffer& view = views_.at(count_);
    if (PyObject_GetBuffer(object.ptr(), &view, std::is_const_v<T> ? 0 : PyBUF_WRITABLE) != 0)
      throw py::error_already_set();
    ++count_;
    if (std::cmp_not_equal(view.len, size * sizeof(T)) ||
        reinterpret_cast<uintptr_t>(view.buf) % alignof(T) != 0)
      throw InputError("bad_value", fmt::format("an array must have {} aligned values", size));
    return {static_cast<T*>(view.buf), size};
  }

  Outcomes holdOutcomes(const WorldBatch::Sizes& sizes, const py::tuple& arrays) {
    const size_t worlds = sizes.worlds, agents = worlds * sizes.agents;
    return {hold<float>(arrays[0], agents * sizes.width),
            hold<float>(arrays[1], agents),
            hold<bool>(arrays[2], agents),
            hold<bool>(arrays[3], agents),
            hold<double>(arrays[4], worlds),
            hold<bool>(arrays[5], worlds),
            hold<bool>(arrays[6], worlds),
            hold<uint64_t>(arrays[7], worlds),
            hold<uint64_t>(arrays[8], worlds)};
  }

 private:
  std::array<Py_buffer, 10> views_;  // NOLINT(*-member-init): set up to count_
  size_t count_ = 0;
};

void warnOf(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings)
    py::module_::import("warnings").attr("warn")(objectOf(warning));
}

void raiseAsCommandError(std::exception_ptr failure) {  // NOLINT(*-value-param): pybind11's type
  try {
    std::rethrow_exception(failure);
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const std::exception&) {
    const Json error = errorReply(failure)["error"];
    const py::object type = py::module_::import("flockd.errors").attr("CommandError");
    PyErr_SetObject(type.ptr(), type(objectOf(error["code"]), objectOf(error["message"])).ptr());
  }
}

std::unique_ptr<NativeRun> startRun(const py::object& scenario, const Names& assignments,
                                    int threads) {
  const Json given = jsonOf(scenario);
  return NativeRun::of(threads, [&] {
    return std::make_unique<LocalRun>(Run(given.is_string()
                                              ? loadScenario(given, assignments)
                                              : completeScenario(given, assignments)));
  });
}

std::unique_ptr<NativeRun> restoreRun(const std::string& state, const LocalRun::Saves& saves,
                                      int threads) {
  return NativeRun::of(threads,
                       [&] { return std::make_unique<LocalRun>(LocalRun::decode(state), saves); });
}

py::object callRun(NativeRun& self, const py::dict& given) {
  const Json command = jsonOf(given);
  Json reply;
  uint64_t steps_done = 0;
  std::vector<std::string> warnings;
  self.use([&](LocalRun& run) {
    reply = run.execute(command, steps_done);
    warnings = run.takeWarnings();
  });
  warnOf(warnings);
  return objectOf(reply);
}

// What `take` gives, as it is made without the GIL.
template <class T>
auto takenFrom(Guarded<T>& self, auto take) {
  std::optional<std::invoke_result_t<decltype(take), T&>> taken;
  self.use([&](T& object) { taken.emplace(take(object)); });
  return std::move(*taken);
}

std::unique_ptr<NativeRun> nativeRunOf(const Run& run, const LocalRun::Saves& saves, int threads) {
  return NativeRun::of(threads, [&] { return std::make_unique<LocalRun>(run, saves); });
}

py::tuple stateOfRun(NativeRun& self) {
  const auto [state, saves] = takenFrom(
      self, [](LocalRun& run) { return std::pair(LocalRun::encode(run.run()), run.saves()); });
  py::dict named;
  for (const auto& [name, bytes] : saves) named[objectOf(name)] = py::bytes(bytes);
  return py::make_tuple(py::bytes(state), named);
}

NativeBatch batchOf(NativeRun& source, size_t worlds, size_t control, int threads) {
  if (control > static_cast<size_t>(Actions::Kind::kVelocity)) throw py::value_error("no control");
  const Run run = takenFrom(source, [](LocalRun& local) { return local.run(); });
  NativeBatch made{Guarded<WorldBatch>::of(threads, [&] {
    return std::make_unique<WorldBatch>(run, worlds, static_cast<Actions::Kind>(control));
  })};
  made.sizes = takenFrom(*made.batch, std::mem_fn(&WorldBatch::sizes));
  return made;
}

void advance(NativeBatch& self, Buffers& buffers, const py::tuple& arrays, bool gives_way,
             auto begin) {
  const Outcomes outcomes = buffers.holdOutcomes(self.sizes, arrays);
  bool has_begun = false;
  self.batch->use(
      [&](WorldBatch& batch) {
        if (!std::exchange(has_begun, true)) begin(batch);
        batch.finish(outcomes);
      },
      gives_way);
}

void restartBatch(NativeBatch& self, const py::object& seeds, const py::tuple& arrays) {
  Buffers buffers;
  const auto given = buffers.hold<const uint64_t>(seeds, self.sizes.worlds);
  advance(self, buffers, arrays, true, [&](WorldBatch& batch) { batch.beginRestart(given); });
}

void stepBatch(NativeBatch& self, const py::object& actions, const py::tuple& arrays) {
  Buffers buffers;
  const WorldBatch::Sizes& sizes = self.sizes;
  const auto given =
      buffers.hold<const float>(actions, sizes.worlds * sizes.agents * sizes.dimensions);
  advance(self, buffers, arrays, !sizes.steps_quickly,
          [&](WorldBatch& batch) { batch.beginStep(given); });
}

// An instance that Python made by itself would have no C++ object behind it.
template <class T>
py::class_<T> sealedClass(py::module_& module, const char* name) {
  return {module, name, py::is_final(), py::custom_type_setup([](PyHeapTypeObject* type) {
            type->ht_type.tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION;
          })};
}

void defineRun(py::module_& module) {
  sealedClass<NativeRun>(module, "Run")
      .def("call", callRun)
      .def("state", stateOfRun)
      .def("copy",
           [](NativeRun& self, int threads) {
             const auto [run, saves] = takenFrom(
                 self, [](LocalRun& local) { return std::pair(local.run(), local.saves()); });
             return nativeRunOf(run, saves, threads);
           })
      .def(
          "events_from",
          [](NativeRun& self, uint64_t number) {
            return objectOf(takenFrom(self, [&](LocalRun& run) { return run.eventsFrom(number); }));
          })
      .def("record",
           [](NativeRun& self, const std::string& path) {
             self.use([&](LocalRun& run) { run.record(path); });
           })
      .def("close", [](NativeRun& self) { self.close(); });
  module.def("start", startRun);
  module.def("restore", restoreRun);
}

void defineBatch(py::module_& module) {
  sealedClass<NativeBatch>(module, "Batch")
      .def("restart", restartBatch)
      .def("step", stepBatch)
      .def("run",
           [](NativeBatch& self, size_t world, int threads) {
             return nativeRunOf(
                 takenFrom(*self.batch, [&](WorldBatch& batch) { return batch.runOf(world); }), {},
                 threads);
           })
      .def("record",
           [](NativeBatch& self, size_t world, const std::string& path) {
             self.batch->use([&](WorldBatch& batch) { batch.record(world, path); });
           })
      .def("close", [](NativeBatch& self) { self.batch->close(); });
  module.def("batch", batchOf);
}

}  // namespace
}  // namespace flockd

PYBIND11_MODULE(_native, module) {
  pybind11::register_local_exception_translator(flockd::raiseAsCommandError);
  flockd::defineRun(module);
  flockd::defineBatch(module);
}
