# The wheel change with the hub moved and turned, and the table and obstacles anywhere.
extends: wheel
start: {position: [-0.6, 0.3, 0], shift: [0.15, 0.3, 0], turn: 0.5}
groups:
  car: {shift: [0.1, 0.1, 0.1], turn: 0.35}
  table: {position: [0.2, 0.3, 0], distance: [1.6, 2.8], turn: 3.14, gap: 0.3}
  crate:
    count: 3
    position: [0, 0.3, 0]
    distance: [0.8, 3.2]
    turn: 3.14
    gap: 0.3
    bodies:
      crate:
        colour: [0.62, 0.47, 0.3]
        parts: [{box: [0.4, 0.4, 0.5], position: [0, 0, 0.25]}]
  post:
    count: 2
    position: [0, 0.3, 0]
    distance: [0.8, 3.2]
    gap: 0.45
    bodies:
      post:
        colour: [0.85, 0.55, 0.2]
        parts: [{cylinder: {radius: 0.06, length: 1.9}, position: [0, 0, 0.95]}]
