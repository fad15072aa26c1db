#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "common/json_fwd.h"
#include "protocol/flockctl/loadtest.h"

namespace flockd {

// The viewers of a load test. They are numbered: first the healthy, then the slow, then the frozen.
class LoadViewers {
 public:
  using TakeFrame = std::function<void(size_t viewer, std::span<const uint8_t> frame)>;

  virtual ~LoadViewers() = default;

  // Waits for frames, and hands on those of the healthy.
  virtual void readHealthy(std::chrono::milliseconds wait, const TakeFrame& take) = 0;

  // Each slow one takes a frame.
  virtual void readSlow() = 0;

  // Further members for the report.
  virtual void addTo(Json& /*report*/) const {}
};

// Subscribers to the daemon's own stream.
std::unique_ptr<LoadViewers> streamViewers(const Address& stream, const LoadOptions& options);

// Pages of the flockweb at `options.web_link`.
std::unique_ptr<LoadViewers> webViewers(const LoadOptions& options);

}  // namespace flockd
