# A badly set-up lab: noisy markers, often hidden and sometimes swapped.
demonstrations: {synth: exercise, seeds: [102, 103], noise: 5, occlusion: 0.1, mislabel: 0.02}
expect:
  labelled_f1: {min: 0.94}
