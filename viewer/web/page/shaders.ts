// An agent is one point. The GPU reads the frame's own columns, so the page does nothing for each.
import { NEAREST_DEPTH } from "./camera";

export const SHAPES = ["dart", "disc", "bird", "fish", "person", "car", "boat", "drone", "ring"];

/** What picks the place on the ramp of colours. With "light", three values are the colour. */
export const SOURCES = ["value", "heading", "speed", "light"] as const;

const shape = (name: string) => SHAPES.indexOf(name);

export const VERTEX_SHADER = `#version 300 es
layout(location = 0) in float x;
layout(location = 1) in float y;
layout(location = 2) in float z;
layout(location = 3) in float vx;
layout(location = 4) in float vy;
layout(location = 5) in float vz;
layout(location = 6) in float bodyShare;
layout(location = 7) in float value0;
layout(location = 8) in float value1;
layout(location = 9) in float value2;

// Places are measured from the camera's target, which keeps them exact at any zoom.
uniform vec3 first, stride, low, period, right, down, recession;
uniform vec2 halfStage;
uniform float zoom, glide, halfLength, leastPixels, mostPixels, stops, source;
uniform vec3 ramp[9];

flat out vec3 color;
flat out vec2 heading;
flat out float pixels;

vec3 alongRamp(float share) {
  float place = clamp(share, 0.0, 1.0) * (stops - 1.0);
  int stop = int(place);
  return mix(ramp[stop], ramp[min(stop + 1, 8)], place - float(stop));
}

void main() {
  vec3 velocity = vec3(vx, vy, vz);
  vec3 at = first + vec3(x, y, z) * stride + velocity * glide;
  at += period * (vec3(lessThan(at, low)) - vec3(greaterThan(at, low + period)));
  float depth = 1.0 + dot(at, recession);
  vec2 place = vec2(dot(at, right), -dot(at, down)) * zoom / depth / halfStage;
  gl_Position = vec4(place, depth < ${NEAREST_DEPTH} ? 2.0 : 0.0, 1.0);
  pixels = clamp(halfLength * bodyShare * zoom / depth, leastPixels, mostPixels);
  gl_PointSize = 2.0 * pixels + 1.0;

  vec2 across = vec2(dot(velocity, right), dot(velocity, down));
  heading = dot(across, across) > 0.0 ? normalize(across) : vec2(1.0, 0.0);
  int kind = int(source);
  float share = value0;
  if (kind == ${SOURCES.indexOf("heading")}) share = fract(atan(vy, vx + 1e-6) / 6.2831853);
  if (kind == ${SOURCES.indexOf("speed")}) share = length(velocity);
  color = kind == ${SOURCES.indexOf("light")} ? max(vec3(value0, value1, value2), 0.14)
                                              : alongRamp(share);
  color *= clamp(2.2 - 1.2 * depth, 0.4, 1.0);  // the far ones fade
}`;

export const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform float shape, opacity;
flat in vec3 color;
flat in vec2 heading;
flat in float pixels;
out vec4 result;

float ellipse(vec2 p, vec2 radii) { return (length(p / radii) - 1.0) * min(radii.x, radii.y); }

// About the distance to the outline, below 0 inside. The tip is at x = 1, and y is never below 0.
float outline(vec2 p) {
  switch (pixels < 2.0 ? ${shape("disc")} : int(shape)) {
    case ${shape("dart")}: return max(p.y - 0.32 * (1.0 - p.x), -0.45 - p.x - 0.6 * p.y);
    case ${shape("bird")}:
      return min(ellipse(p, vec2(0.75, 0.16)),
                 ellipse(vec2(p.x - 0.2 + 0.6 * p.y * p.y, p.y), vec2(0.24, 0.9)));
    case ${shape("fish")}:
      return min(ellipse(p - vec2(0.25, 0.0), vec2(0.75, 0.32)),
                 max(p.y + 0.7 * (p.x + 0.35), -0.9 - p.x));
    case ${shape("person")}:
      return min(ellipse(p, vec2(0.6, 1.0)), length(p - vec2(0.3, 0.0)) - 0.5);
    case ${shape("car")}: return length(max(abs(p) - vec2(0.72, 0.24), 0.0)) - 0.2;
    case ${shape("boat")}: return max(ellipse(p + vec2(0.4, 0.0), vec2(1.4, 0.38)), -0.85 - p.x);
    case ${shape("drone")}: return min(length(abs(p) - 0.45) - 0.34, length(p) - 0.45);
    case ${shape("ring")}: return min(abs(length(p) - 0.92) - 0.06, length(p) - 0.2);
    default: return length(p) - 1.0;
  }
}

void main() {
  vec2 p = (gl_PointCoord - 0.5) * (2.0 + 1.0 / pixels);
  p = vec2(dot(p, heading), abs(p.x * heading.y - p.y * heading.x));
  result = vec4(color, 1.0) * opacity * clamp(0.5 - outline(p) * pixels, 0.0, 1.0);
}`;
