// The colours of flockview. They can be told apart with any colour vision.

export const COLORS = {
  ground: "#0d1322",
  line: "#2e3a57",
  solid: "#2b3650",
  solidEdge: "#66779e",
  wall: "#374360",
  quiet: "#8e9bb7",
  blue: "#56b4e9",
  amber: "#f5b04c",
  green: "#3fc9a2",
  yellow: "#f0e442",
  mauve: "#cc79a7",
  red: "#f0703c",
};

export const RAMPS = {
  heading: "#45b0f5 #7fdde6 #e4f3dc #fbd36e #f79a45 #e0677b #a864c8 #647ff0 #45b0f5".split(" "),
  speed: "#6a4fc4 #3d86d0 #2fb9ae #8fdb6e #fbec6a".split(" "),
  energy: "#d9532b #f5b04c #ddebe6 #56b4e9".split(" "),
};

/** Red, green and blue of "#rrggbb", from 0 to 255. */
export function channelsOf(color: string): number[] {
  return [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
}
