// The JSON that flockweb sends, as far as the page reads it. See docs/web.md.

export type Point = number[];

export interface Thing {
  name?: string | null;
  center?: Point;
  radius?: number;
  min?: Point;
  max?: Point;
  points?: Point[];
  line?: Point[];
}

export interface Spread {
  min: number;
  max: number;
  mean?: number;
}

export interface Species {
  name: string;
  law: string;
  color: string;
  chases: string[];
  perception_radius: number;
  separation_radius: number;
  body_radius: number | Spread;
  waypoints: Point[];
  view?: { shape: string; size: number | null };
}

export interface ViewHints {
  note?: string | null;
  sliders?: string[] | null;
  ranges?: Record<string, [number, number]> | null;
  plots?: string[] | null;
  color_by?: string;
  camera?: "world" | "flock" | "axis";
  zoom?: number;
  yaw?: number | null;
  pitch?: number | null;
}

export interface Scenario {
  description: string;
  world: Point;
  origin: Point;
  species: Species[];
  formation: object | null;
  variables?: Record<string, number> | null;
  view?: ViewHints;
  arena: Thing | null;
  obstacles: Thing[];
  goals: Thing[];
  sources: Thing[];
  zones: Thing[];
  gauges?: Thing[] | null;
  safety: { geofence: Thing | null; no_fly: Thing[] };
}

export interface Scene {
  kind: "scene";
  scenario: Scenario;
  lists_species: boolean;
}

export interface Ground {
  kind: "ground";
  map: { rows: string[]; cell_size?: number } | null;
  /** Of a floor plan, measured from the origin. */
  walls: Point[][] | null;
}

export interface Key {
  name: string;
  type: string;
  meaning: string;
  slider?: [number, number];
  choices?: string[];
  laws?: string[];
  main?: boolean;
  per_species?: boolean;
}

export interface Description {
  kind: "description";
  keys: Key[];
  metrics: { name: string; meaning: string }[];
  scenarios: { name: string; description: string }[];
}

export interface Status {
  kind: "status";
  live: boolean;
  tick_rate?: number;
  watch_only?: boolean;
  pause_reason?: string;
}

export interface Metrics {
  kind: "metrics";
  tick: number;
  metrics: Record<string, number | number[] | null>;
}

export interface Hello {
  kind: "hello";
  controls: boolean;
  watch_path: string;
}

export interface Reply {
  kind: "reply";
  ok: boolean;
  error?: { message: string };
  warnings?: string[];
}

export type News = Hello | Status | Description | Ground | Scene | Metrics;
