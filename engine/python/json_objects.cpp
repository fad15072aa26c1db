#include "engine/python/json_objects.h"

#include <cmath>

#include "common/error.h"
#include "common/json.h"

namespace flockd {
namespace {

namespace py = pybind11;

Json finite(double value) {
  if (std::isfinite(value)) return value;
  throw InputError("bad_value", "NaN and infinity cannot be sent");
}

// As a parser reads its digits.
Json wholeNumberOf(py::handle object) {
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow != 0) return parseJson(py::str(py::int_(object.attr("real"))).cast<std::string>());
  return value < 0 ? Json(value) : Json(static_cast<uint64_t>(value));
}

std::string textOf(py::handle object) {
  return py::str(py::reinterpret_borrow<py::object>(object));
}

// Containers are copied first, since converting a member may run code that changes them.
Json jsonAtDepth(py::handle object, int depth) {
  PyObject* const raw = object.ptr();
  if (object.is_none()) return nullptr;
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return wholeNumberOf(object);
  if (PyFloat_Check(raw)) return finite(PyFloat_AsDouble(raw));
  if (PyUnicode_Check(raw)) return textOf(object);
  if (PyBytes_Check(raw)) {
    const char* bytes = PyBytes_AsString(raw);
    return Json::binary({bytes, bytes + PyBytes_Size(raw)});
  }
  if (depth >= kMaxJsonDepth)
    throw InputError("limit",
                     "lists and dicts may nest " + std::to_string(depth) + " deep at most");
  if (PyDict_Check(raw)) {
    Json members = Json::object();
    const auto copy = py::reinterpret_steal<py::dict>(PyDict_Copy(raw));
    if (!copy) throw py::error_already_set();
    for (const auto& [name, member] : copy) members[textOf(name)] = jsonAtDepth(member, depth + 1);
    return members;
  }
  if (PyList_Check(raw) || PyTuple_Check(raw)) {
    Json list = Json::array();
    for (const py::handle member : py::tuple(py::reinterpret_borrow<py::object>(object)))
      list.push_back(jsonAtDepth(member, depth + 1));
    return list;
  }
  return jsonAtDepth(py::module_::import("flockd.link").attr("plain")(object), depth + 1);
}

// A message may quote a user's text, cut in the middle of a character.
py::str strOf(const std::string& text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

}  // namespace

Json jsonOf(py::handle object) { return jsonAtDepth(object, 0); }

py::object objectOf(const Json& value) {
  if (value.is_object()) {
    py::dict members;
    for (const auto& [name, member] : value.get_ref<const Json::object_t&>())
      members[strOf(name)] = objectOf(member);
    return members;
  }
  if (value.is_array()) {
    py::list list;
    for (const Json& member : value) list.append(objectOf(member));
    return list;
  }
  if (value.is_binary()) {
    return py::bytearray(reinterpret_cast<const char*>(value.get_binary().data()),
                         value.get_binary().size());
  }
  if (value.is_string()) return strOf(value.get_ref<const std::string&>());
  if (value.is_boolean()) return py::bool_(value.get<bool>());
  if (value.is_number_unsigned()) return py::int_(value.get<uint64_t>());
  if (value.is_number_integer()) return py::int_(value.get<int64_t>());
  if (value.is_number() && std::isfinite(value.get<double>()))
    return py::float_(value.get<double>());
  return py::none();
}

}  // namespace flockd
