#include "viewer/web/message.h"

#include "common/json.h"

namespace flockd::web {

Message jsonMessage(const char* kind, Json object) {
  object["kind"] = kind;
  return std::make_shared<const Outgoing>(Outgoing{toText(object)});
}

}  // namespace flockd::web
