# The 2008 paper's session: learn it from markers, then perform every primitive.
demonstrations: {synth: exercise, seeds: [101]}
run: {scene: floor}
expect:
  labelled_f1: {min: 0.97}
  edge_recall: {min: 0.95}
  primitives: {min: 12, max: 13}
  success_rate: {min: 1}
  tracking_rms: {max: 0.1}
