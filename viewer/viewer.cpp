#include "viewer/viewer.h"

#include <SFML/System/Err.hpp>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

#include "protocol/view/topic.h"
#include "viewer/clock.h"
#include "viewer/display.h"
#include "viewer/feed/live_feed.h"
#include "viewer/output/capture.h"
#include "viewer/output/exporter.h"
#include "viewer/x11.h"

namespace flockd::viewer {
namespace {

// Frames a second. A graphics card waits for the screen, so its limit is only a backstop.
constexpr double kSoftwareFrameRate = 60, kHardwareFrameRate = 360;

// A software renderer shares its cores with the daemon, and a flock so large that it is sampled
// barely moves from one frame to the next.
constexpr double kSampledFrameRate = 32;

// A paused picture is drawn only this often, for the sake of its figures.
constexpr double kIdleSeconds = 0.2;

std::atomic<bool> viewer_interrupted = false;

// Keeps a loop to a rate. A late turn is made up for, but a long stall is not.
class Pacer {
 public:
  void wait(double rate) {
    const double now = secondsNow();
    due_ = std::max(due_ + 1 / rate, now - 0.05);
    std::this_thread::sleep_for(std::chrono::duration<double>(due_ - now));
  }

 private:
  double due_ = secondsNow();
};

class RateMeter {
 public:
  double count(double now) {
    ++events_;
    if (now >= since_ + (rate_ == 0 ? 0.2 : 1))
      rate_ = std::exchange(events_, 0) / (now - std::exchange(since_, now));
    return rate_;
  }

 private:
  double since_ = secondsNow(), events_ = 0, rate_ = 0;
};

class Viewer {
 public:
  explicit Viewer(const ViewerOptions& options);
  void run();

 private:
  void openFeed();
  double frameRate(const Display& display) const;
  void listen();
  void aim();
  void turn(Display& display, Exporter& exporter);

  const ViewerOptions& options_;
  Session session_;
  std::unique_ptr<Feed> feed_;
  std::optional<RemoteControl> remote_;
  std::optional<Capture> capture_;
  RateMeter frames_;
  double clock_ = 0, drawn_at_ = 0, touched_at_ = 0;
  bool aimed_ = false;
};

Viewer::Viewer(const ViewerOptions& options) : options_(options) {
  session_.look = session_.asked_look = options.look;
  openFeed();
  if (Capture::isAskedFor(options)) capture_.emplace(options);
  if (session_.player && capture_ && capture_->frameRate()) {
    session_.player->keepPace(1 / *capture_->frameRate());
  }
}

void Viewer::openFeed() {
  if (!options_.recording.empty()) {
    auto player = std::make_unique<Player>(options_.recording, session_.watched);
    session_.player = player.get();
    feed_ = std::move(player);
    return;
  }
  auto live = std::make_unique<LiveFeed>(controlAddress(options_.control, options_.key_file),
                                         session_.watched);
  session_.live_remote = &remote_.emplace(live->commands(), session_.watched);
  feed_ = std::move(live);
}

void Viewer::run() {
  const auto connection = connectToDisplay();
  sf::err().rdbuf(nullptr);  // it complains of every screen that has no vertical sync
  Display display(session_, options_);
  Exporter exporter(session_);
  clock_ = feed_->clock();
  for (Pacer pacer; !session_.quitting && !viewer_interrupted; pacer.wait(frameRate(display))) {
    turn(display, exporter);
  }
  if (remote_) remote_->releaseAttractor();
  if (capture_) capture_->finish();
}

double Viewer::frameRate(const Display& display) const {
  if (options_.frame_rate) return *options_.frame_rate;
  if (capture_ && capture_->frameRate()) return *capture_->frameRate();
  if (!display.isSoftware()) return kHardwareFrameRate;
  const auto is_sample = [](const ViewGroup& group) { return group.size() < group.in_region; };
  const ViewFrame* frame = session_.watched.frame.get();
  return frame && std::ranges::any_of(frame->groups, is_sample) ? kSampledFrameRate
                                                                : kSoftwareFrameRate;
}

void Viewer::turn(Display& display, Exporter& exporter) {
  const double now = secondsNow();
  if (display.handleInput()) touched_at_ = now;
  listen();
  const double elapsed = feed_->clock() - clock_;
  clock_ += elapsed;
  session_.ticks_ahead = session_.watched.playhead.advance(clock_);
  bool moves = display.animate(elapsed);
  if (!aimed_ && session_.watched.sceneFitsFrame()) {
    aim();
    moves = display.animate(0) || moves;
  }
  const bool runs = session_.watched.isReady() && session_.watched.error_message.empty() &&
                    !session_.watched.paused;
  const bool is_wanted = runs || capture_ || session_.filming || now < touched_at_ + kIdleSeconds;
  if (!moves && !is_wanted && now < drawn_at_ + kIdleSeconds) return;

  display.draw(now - std::exchange(drawn_at_, now));
  const sf::Vector2u size = display.size();
  exporter.afterDrawing(size.x, size.y);
  if (capture_ && capture_->afterDrawing(session_, size.x, size.y)) session_.quitting = true;
  display.present();
  session_.frame_rate = frames_.count(now);
}

void Viewer::listen() {
  const Camera& camera = session_.camera;
  FeedRequest request{aimed_ && !session_.tracks_flock
                          ? viewTopic(camera.visibleBox(), camera.world())
                          : std::string(kWholeViewTopic),
                      session_.followed, session_.plots_open};
  feed_->update(request);
  session_.followed = request.agent;
}

void Viewer::aim() {
  aimed_ = true;
  if (options_.shows_flock && !session_.tracks_flock) session_.showFlock();
  if (options_.zoom != 1) session_.zoomCamera(session_.camera.viewport().center(), options_.zoom);
}

}  // namespace

int runViewer(const ViewerOptions& options) {
  std::signal(SIGPIPE, SIG_IGN);  // from an ffmpeg that failed
  const auto interrupt = [](int /*signal*/) { viewer_interrupted = true; };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, interrupt);
  if (std::signal(SIGHUP, interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
  Viewer(options).run();
  return 0;
}

}  // namespace flockd::viewer
