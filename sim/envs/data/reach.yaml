# A table and a post, both within the right arm's reach.
groups:
  table:
    position: [0.64, -0.05, 0.9]
    shift: [0.06, 0.1, 0.08]
    bodies:
      table:
        colour: [0.62, 0.47, 0.3]
        parts:
          - {box: [0.5, 0.7, 0.04], position: [0, 0, -0.02]}
          - {box: [0.12, 0.12, 0.96], position: [0.1, 0, -0.52]}
  post:
    position: [0.42, -0.55, 0]
    shift: [0.1, 0.1, 0]
    gap: 0.02
    bodies:
      post:
        colour: [0.85, 0.55, 0.2]
        parts: [{cylinder: {radius: 0.04, length: 1.9}, position: [0, 0, 0.95]}]
