# Three people name each action as they change a wheel.
demonstrations: {synth: wheel, seeds: [104], people: 3}
expect:
  iou80: {min: 0.95}
  primitives: {min: 4, max: 4}
