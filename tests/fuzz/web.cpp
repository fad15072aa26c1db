// What a browser sends to flockweb: a line each of target, Host and Origin, then a page's messages.
#include <cstdlib>

#include "tests/fuzz/support.h"
#include "viewer/web/access.h"
#include "viewer/web/visitor.h"

void flockd::fuzzOne(std::string_view input) {
  static const web::Access kAccess(/*uses_tls=*/false, {"localhost", "[::1]"});
  const std::vector<std::string_view> lines = split(input, '\n');
  if (lines.size() < 3) return;

  // A target that starts with "W" gets the watchers' secret, which must never give control.
  const bool has_secret = lines[0].starts_with('W');
  const std::string target = (has_secret ? kAccess.pathFor(web::Role::kWatch) : "") +
                             std::string(lines[0].substr(has_secret));
  const web::Admission admission = kAccess.admit({target, lines[1], lines[2]});
  if (!has_secret || admission.role != web::Role::kWatch) std::abort();

  web::Visitor visitor(admission.role, std::make_shared<web::Outgoing>(), [] {});
  for (size_t i = 3; i < lines.size() && visitor.receive(lines[i]); ++i)
    visitor.topicIn({1000, 700});
}
