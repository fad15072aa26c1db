#include "common/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

namespace flockd {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance("", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
  return instance;
}

}  // namespace

void logInfo(const std::string& message) { logger().log(spdlog::level::info, message); }
void logWarning(const std::string& message) { logger().log(spdlog::level::warn, message); }

}  // namespace flockd
