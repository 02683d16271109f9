# A high table whose edge is between a hanging hand and many goals, and a post beside it.
groups:
  table:
    position: [0.58, 0, 1.0]
    shift: [0.04, 0.1, 0.08]
    gap: 0.02
    bodies:
      table:
        colour: [0.62, 0.47, 0.3]
        parts:
          - {box: [0.5, 0.7, 0.04], position: [0, 0, -0.02]}
          - {box: [0.12, 0.12, 1.08], position: [0.15, 0, -0.58]}
  post:
    position: [0.38, -0.5, 0]
    shift: [0.08, 0.08, 0]
    gap: 0.02
    bodies:
      post:
        colour: [0.85, 0.55, 0.2]
        parts: [{cylinder: {radius: 0.04, length: 1.9}, position: [0, 0, 0.95]}]
