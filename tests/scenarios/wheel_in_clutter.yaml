# Learn the wheel change from one person, and do it among obstacles with the car moved.
demonstrations: {synth: wheel, seeds: [105], people: 1}
run: {scene: wheel-clutter, trials: 1}
expect:
  success_rate: {min: 1}
