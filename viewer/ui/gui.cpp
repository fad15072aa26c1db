#include "viewer/ui/gui.h"

#include <SFML/OpenGL.hpp>
#include <SFML/Window/Clipboard.hpp>
#include <backends/imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <stdexcept>

#include "common/files.h"
#include "viewer/draw/imgui_values.h"

namespace flockd::viewer {
namespace {

constexpr float kFontPixels = 15;
constexpr size_t kLargestFontFile = 16 << 20;

// Latin, Greek and Cyrillic for users' names, then punctuation and the symbols on buttons.
constexpr std::array<ImWchar, 17> kGlyphRanges{0x20,   0x17F,  0x391,  0x45F,  0x2013, 0x2026,
                                               0x2190, 0x21BB, 0x2212, 0x2212, 0x2302, 0x2302,
                                               0x25A0, 0x25CF, 0x275A, 0x275A, 0};

void applyTheme(ImGuiStyle& style) {
  using namespace palette;
  style.WindowPadding = {12, 8};
  style.FramePadding = {8, 3};
  style.ItemSpacing = {6, 4};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = 0;  // round corners double what the panels cost a software renderer
  style.ScrollbarSize = style.GrabMinSize = 8;
  style.WindowMinSize = {8, 8};
  style.AntiAliasedLinesUseTex = false;  // that needs a smoothed texture
  style.DisabledAlpha = 0.45F;

  const auto paint = [&](Color color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(packed(color));
  };
  paint(kText, {ImGuiCol_Text});
  paint(kQuietText, {ImGuiCol_TextDisabled});
  paint(kPanel.faded(0.97F), {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(kPanel.faded(0),
        {ImGuiCol_ScrollbarBg, ImGuiCol_Header, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(kControl, {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(kLine,
        {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_FrameBgHovered,
         ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  paint(mix(kControl, kBlue, 0.4F), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(kBackdrop.faded(0.6F), {ImGuiCol_ModalWindowDimBg});
  paint(kBlue, {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
}

void mapKeys(ImGuiIO& io) {
  using Key = sf::Keyboard;
  for (const auto& [imgui, sfml] : {std::pair{ImGuiKey_LeftArrow, Key::Left},
                                    {ImGuiKey_RightArrow, Key::Right},
                                    {ImGuiKey_Home, Key::Home},
                                    {ImGuiKey_End, Key::End},
                                    {ImGuiKey_Delete, Key::Delete},
                                    {ImGuiKey_Backspace, Key::Backspace},
                                    {ImGuiKey_Enter, Key::Enter},
                                    {ImGuiKey_Escape, Key::Escape},
                                    {ImGuiKey_A, Key::A},
                                    {ImGuiKey_C, Key::C},
                                    {ImGuiKey_V, Key::V},
                                    {ImGuiKey_X, Key::X},
                                    {ImGuiKey_Z, Key::Z}}) {
    io.KeyMap[imgui] = sfml;
  }
}

// ImGui needs a place for the text that it is given.
void useClipboard(ImGuiIO& io, std::string& pasted) {
  io.ClipboardUserData = &pasted;
  io.GetClipboardTextFn = [](void* place) {
    const auto text = sf::Clipboard::getString().toUtf8();
    return static_cast<std::string*>(place)->assign(text.begin(), text.end()).c_str();
  };
  io.SetClipboardTextFn = [](void* /*place*/, const char* text) {
    sf::Clipboard::setString(sf::String::fromUtf8(text, text + std::strlen(text)));
  };
}

// Clearing costs a software renderer a small part of what drawing a rectangle does.
void clearTo(Color color, const Viewport& area) {
  glScissor(static_cast<GLint>(area.min.x),
            static_cast<GLint>(ImGui::GetIO().DisplaySize.y - area.max.y),
            static_cast<GLsizei>(area.size().x), static_cast<GLsizei>(area.size().y));
  glClearColor(static_cast<float>(color.r) / 255, static_cast<float>(color.g) / 255,
               static_cast<float>(color.b) / 255, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace

Gui::Gui() : font_(readFile(FLOCKD_FONT, kLargestFontFile)) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  mapKeys(ImGui::GetIO());
  useClipboard(ImGui::GetIO(), pasted_);
  if (!ImGui_ImplOpenGL3_Init()) throw std::runtime_error("this display has no OpenGL 3");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void Gui::take(const sf::Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  switch (event.type) {
    case sf::Event::MouseMoved:
      io.MousePos = {static_cast<float>(event.mouseMove.x), static_cast<float>(event.mouseMove.y)};
      break;
    case sf::Event::MouseButtonPressed:
    case sf::Event::MouseButtonReleased:
      io.MouseDown[event.mouseButton.button] = event.type == sf::Event::MouseButtonPressed;
      break;
    case sf::Event::MouseWheelScrolled: io.MouseWheel += event.mouseWheelScroll.delta; break;
    case sf::Event::TextEntered: io.AddInputCharacter(event.text.unicode); break;
    case sf::Event::KeyPressed:
    case sf::Event::KeyReleased:
      if (event.key.code == sf::Keyboard::Unknown) break;
      io.KeysDown[event.key.code] = event.type == sf::Event::KeyPressed;
      io.KeyCtrl = io.KeysDown[sf::Keyboard::LControl] || io.KeysDown[sf::Keyboard::RControl];
      io.KeyShift = io.KeysDown[sf::Keyboard::LShift] || io.KeysDown[sf::Keyboard::RShift];
      break;
    case sf::Event::LostFocus:
      std::ranges::fill(io.KeysDown, false);
      io.KeyCtrl = io.KeyShift = false;
      break;
    default: break;
  }
}

bool Gui::wantsPointer() const { return ImGui::GetIO().WantCaptureMouse; }
bool Gui::wantsKeys() const { return ImGui::GetIO().WantTextInput; }

bool Gui::hasPopup() const { return !ImGui::GetCurrentContext()->OpenPopupStack.empty(); }
void Gui::closePopups() { ImGui::ClosePopupToLevel(0, true); }

void Gui::beginFrame(Pixel window_size, float scale, double seconds) {
  if (scale != scale_) rescale(scale);
  ImGui::GetIO().DisplaySize = toImGui(window_size);
  ImGui::GetIO().DeltaTime = std::max(1e-4F, static_cast<float>(seconds));
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::GetIO().Fonts->SetTexID(
      glyphs_.id());  // in place of the back end's, which is smoothed and slower
  ImGui::NewFrame();
}

void Gui::endFrame(const Viewport& stage, const Viewport& world) {
  ImGui::Render();
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  glEnable(GL_SCISSOR_TEST);
  clearTo(palette::kPanel, {{}, {window.x, window.y}});
  clearTo(palette::kBackdrop, stage);
  clearTo(palette::kGround, world);
  glDisable(GL_SCISSOR_TEST);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Gui::rescale(float scale) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  fonts.Clear();
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 1;
  config.PixelSnapH = true;
  config.RasterizerMultiply = 1.15F;
  fonts.AddFontFromMemoryTTF(font_.data(), static_cast<int>(font_.size()),
                             std::round(kFontPixels * scale), &config, kGlyphRanges.data());
  unsigned char* pixels = nullptr;
  int width = 0, height = 0;
  fonts.GetTexDataAsRGBA32(&pixels, &width, &height);
  glyphs_.load({reinterpret_cast<const Color*>(pixels), size_t(width) * height}, width);

  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  applyTheme(style);
  style.ScaleAllSizes(scale);
  scale_ = scale;
}

}  // namespace flockd::viewer
